import type { SnapshotCursor, SnapshotPart } from '#shared/api/explore.ts';
import type { Block, Level, Tier } from '#shared/memory.ts';
import { factDay, isoDay, isoInstant } from '#shared/time.ts';
import { type Audience, blocksInOrder } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

const PART = { blocks: 1000, chars: 1_000_000 } as const;

const TITLES: Record<Tier, string> = { ltm: 'Long-term memory', stm: 'Short-term memory' };
const SECTIONS: Record<Tier, { level: Level; title: string }[]> = {
  ltm: [
    { level: 'core', title: 'Core' },
    { level: 'knowledge', title: 'Knowledge' },
  ],
  stm: [
    { level: 'knowledge', title: 'Notes' },
    { level: 'episode', title: 'Episodes' },
    { level: 'message', title: 'Messages' },
  ],
};

/** Indented code has no closing mark that a text could imitate, and needs no escapes, which would hide it from grep. */
function literalBlock(text: string): string {
  return text
    .split(/\r\n|[\n\v\f\r\u0085\u2028\u2029]/)
    .map((line) => (line === '' ? '' : `    ${line}`))
    .join('\n');
}

function literalSpan(text: string): string {
  const line = text.replace(/[\s\u0085]+/g, ' ');
  const longestRun = (line.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

/** Nothing here changes with the clock, as a weight does, so two snapshots differ only where the memory does. */
function entry(block: Block): string {
  const facts = [
    block.role ?? block.type,
    block.speaker && literalSpan(block.speaker),
    block.scope && `in ${literalSpan(block.scope)}`,
    block.threadId && literalSpan(block.threadId),
    block.tier === 'ltm' ? isoDay(block.createdAt, block.utcOffset) : isoInstant(block.createdAt),
    block.validFrom !== null && `from ${factDay(block.validFrom)}`,
    block.validUntil !== null && `until ${factDay(block.validUntil)}`,
  ];
  return `\n### ${literalSpan(block.id)}\n\n${facts.filter(Boolean).join(' · ')}\n\n${literalBlock(block.text)}\n`;
}

/** In parts, so that a large store neither stalls the engine nor overflows a transport. */
export function renderSnapshot(ctx: Context, audience: Audience, tier: Tier, after?: SnapshotCursor): SnapshotPart {
  let markdown = after ? '' : `# ${TITLES[tier]}\n\nA snapshot, oldest first. Editing it changes nothing in Reverie.\n`;
  for (const [section, { level, title }] of SECTIONS[tier].entries()) {
    if (after && section < after.section) continue;
    const resumed = after?.section === section ? after : undefined;
    const blocks = blocksInOrder(ctx, audience, {
      level,
      tier,
      created: -Infinity,
      seq: 0,
      ...resumed,
      limit: PART.blocks,
    });
    if (!resumed && blocks.length > 0) markdown += `\n## ${title}\n`;
    for (const [index, block] of blocks.entries()) {
      markdown += entry(block);
      if (index === PART.blocks - 1 || markdown.length > PART.chars)
        return { markdown, next: { section, created: block.createdAt, seq: block.seq } };
    }
  }
  return { markdown, next: null };
}
