import type { Block } from '#shared/memory.ts';
import type { Proposal } from '#shared/proposal.ts';
import { isoDay } from '#shared/time.ts';
import { ANY_JOB, findBlocks } from '../../data/index.ts';
import { clipToTokens, type Context, element, section } from '../../kernel/index.ts';
import { similarTo } from '../../recall/index.ts';
import { isLink, targetsOf } from '../../review/index.ts';

const MOST = { sources: 6, similar: 3, tokens: 200 } as const;

function show(name: string, block: Block, quote: string | null = null): string {
  const attributes = {
    by: block.speaker ?? block.role ?? block.type,
    date: isoDay(block.createdAt, block.utcOffset),
    quoted: quote && clipToTokens(quote, 60),
  };
  return element(name, attributes, clipToTokens(block.text, MOST.tokens));
}

/** A proposal with all that it should be checked against. */
export async function dossier(ctx: Context, { id, change, text, reason, sources }: Proposal): Promise<string> {
  const link = isLink(change);
  const similar = link ? [] : await similarTo(ctx, text, { audience: ANY_JOB, k: MOST.similar, tier: 'ltm' });
  return section(
    link ? 'edge' : 'proposal',
    [
      'type' in change
        ? element('type', {}, change.type)
        : element('text', { project: 'draft' in change ? change.draft.scope : null }, text),
      ...(reason ? [element('why', {}, clipToTokens(reason, MOST.tokens))] : []),
      ...findBlocks(ctx, ANY_JOB, targetsOf(change)).map((block, end) =>
        show(link ? (end === 0 ? 'from' : 'to') : 'replaces', block),
      ),
      ...sources
        .slice(0, MOST.sources)
        .flatMap(({ blockId, quote }) =>
          findBlocks(ctx, ANY_JOB, [blockId]).map((block) => show('source', block, quote)),
        ),
      ...findBlocks(
        ctx,
        ANY_JOB,
        similar.map((memory) => memory.id),
      ).map((block) => show('current-memory', block)),
    ],
    { id, kind: change.kind },
  );
}
