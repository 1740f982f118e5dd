import type { Block } from '#shared/memory.ts';
import type { Change, Proposal } from '#shared/proposal.ts';
import { isoDay } from '#shared/time.ts';
import { clipToTokens, type Context, element, section } from '../../kernel/index.ts';
import { findBlocks } from '../../memory/index.ts';
import { similarTo } from '../../recall/index.ts';

const MOST = { sources: 6, similar: 3, tokens: 200 } as const;

function show(name: string, block: Block, quote: string | null = null): string {
  const attributes = {
    by: block.speaker ?? block.role ?? block.type,
    date: isoDay(block.createdAt, block.utcOffset),
    quoted: quote && clipToTokens(quote, 60),
  };
  return element(name, attributes, clipToTokens(block.text, MOST.tokens));
}

function targets(ctx: Context, change: Change): string[] {
  if (change.kind === 'link')
    return findBlocks(ctx, [change.fromId, change.toId]).map((block) =>
      show(block.id === change.fromId ? 'from' : 'to', block),
    );
  const ids = change.kind === 'merge' ? change.targetIds : 'targetId' in change ? [change.targetId] : [];
  return findBlocks(ctx, ids).map((block) => show('replaces', block));
}

/** A proposal with all that it should be checked against. */
export async function dossier(ctx: Context, { id, change, text, reason, sources }: Proposal): Promise<string> {
  const similar = change.kind === 'link' ? [] : await similarTo(ctx, text, { k: MOST.similar, tier: 'ltm' });
  return section(
    change.kind === 'link' ? 'edge' : 'proposal',
    [
      change.kind === 'link'
        ? element('type', {}, change.type)
        : element('text', { project: 'draft' in change ? change.draft.scope : null }, text),
      ...(reason ? [element('why', {}, clipToTokens(reason, MOST.tokens))] : []),
      ...targets(ctx, change),
      ...sources
        .slice(0, MOST.sources)
        .flatMap(({ blockId, quote }) => findBlocks(ctx, [blockId]).map((block) => show('source', block, quote))),
      ...findBlocks(
        ctx,
        similar.map((memory) => memory.id),
      ).map((block) => show('current-memory', block)),
    ],
    { id, kind: change.kind },
  );
}

/** The folder of a conversation that it came from, or of another in its project. */
export function folderOf(ctx: Context, { id, change }: Proposal): string | null {
  const [folder] = ctx.store.column<string>(
    `SELECT folder FROM thread WHERE kind = 'conversation' AND folder IS NOT NULL AND NOT incognito AND (scope = ? OR id IN
       (SELECT threadId FROM proposal_source JOIN memory_block ON memory_block.id = blockId WHERE proposalId = ?)) ORDER BY updatedAt DESC LIMIT 1`,
    'draft' in change ? change.draft.scope : null,
    id,
  );
  return folder ?? null;
}
