import type { Block, Level, Tier } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import {
  type Audience,
  blocksIn,
  conversationsIn,
  findOwnTitle,
  firstSaidIn,
  lastSaidIn,
  rootEpisode,
  type Stretch,
} from '../../data/index.ts';
import { type Context, preview, section } from '../../kernel/index.ts';
import { entryFor, textOf } from './entry.ts';
import { outdatedIn } from './outdated.ts';

/** One item of a list, with the blocks that it shows. */
export interface Item {
  line: string;
  ids: string[];
}

interface Conversations extends Stretch {
  besides: string | null;
  /** Leaves out those of any project but the audience's own. */
  ownOnly: boolean;
  /** An import that is older is left out. */
  importedSince: Instant;
  limit: number;
  /** The length of a summary. */
  chars: number;
}

const TIERS: Record<Level, Tier[]> = { message: ['stm'], episode: ['stm'], knowledge: ['ltm', 'stm'], core: ['ltm'] };

function inBrief(ctx: Context, audience: Audience, block: Block, chars: number): string {
  return entryFor(ctx, audience, block, preview(textOf(block), chars)).line;
}

/** Newest first, each with its title, its summary or else its opening, and the last that the user said. */
export function conversationLines(ctx: Context, audience: Audience, { chars, ...query }: Conversations): Item[] {
  return conversationsIn(ctx, audience, { ...query, scope: audience.scope }).flatMap(({ id: threadId, title }) => {
    const last = lastSaidIn(ctx, audience, { ...query, threadId });
    const first = firstSaidIn(ctx, audience, { ...query, threadId });
    if (!first || !last) return [];
    const opening = first.position === 0 ? first : firstSaidIn(ctx, audience, { ...query, from: -Infinity, threadId });
    const summary = (opening?.id === first.id ? rootEpisode(ctx, audience, threadId) : undefined) ?? first;
    const blocks = summary.id === last.id ? [last] : [summary, last];
    // A title is often the start of the first message, which must not be given twice, nor without its marks.
    const isCopy = opening !== undefined && preview(opening.text).startsWith(title.replace(/…$/, ''));
    const isHidden = isCopy && (summary.id === opening.id || outdatedIn(ctx, audience, opening).length > 0);
    const lines = blocks.map((block) => inBrief(ctx, audience, block, chars));
    const isBare = isHidden && lines.length === 1;
    const line = isBare ? lines.join('') : section('conversation', lines, { title: isHidden ? null : title });
    // A model may have made the title from messages that are not shown, and whose marks must reach the reader's answer.
    const titledBy = isHidden ? [] : (findOwnTitle(ctx, threadId)?.sourceIds ?? []);
    return { line, ids: [...new Set([...blocks.map(({ id }) => id), ...titledBy])] };
  });
}

/** Newest first. */
export function listBlocks(
  ctx: Context,
  audience: Audience,
  { chars, ...query }: Stretch & { level: Level; speaker: string | null; limit: number; chars: number },
): Item[] {
  return TIERS[query.level]
    .flatMap((tier) => blocksIn(ctx, audience, { ...query, tier }))
    .map((block) => ({ line: inBrief(ctx, audience, block, chars), ids: [block.id] }));
}
