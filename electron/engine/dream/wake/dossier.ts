import type { Block } from '#shared/memory.ts';
import { draftsOf, type Proposal } from '#shared/proposal.ts';
import { factDayIfAny, isoDay } from '#shared/time.ts';
import { ANY_JOB, coreBlocks, findBlocks, newestMemories } from '../../data/index.ts';
import { clipToTokens, type Context, element, section } from '../../kernel/index.ts';
import { similarTo } from '../../recall/index.ts';
import { isLink, targetsOf } from '../../review/index.ts';

const MOST = { sources: 6, similar: 3, tokens: 200, memoryTokens: 80, quoteTokens: 60 } as const;
/** A memory that a proposal overturns need not resemble it, so some are shown anyway. */
const BESIDES = { core: 8, newest: 8 } as const;

/** Proposals with all that they should be checked against. Each text is in it once, however many of them rest on it. */
export async function dossier(ctx: Context, batch: readonly Proposal[]): Promise<string> {
  const numbers = new Map<string, number>();

  function show(name: string, block: Block, quote: string | null = null, tokens: number = MOST.tokens): string {
    const isWhole = quote === null || quote.length > block.text.length * 0.8;
    const quoted = isWhole ? null : clipToTokens(quote, MOST.quoteTokens);
    if (numbers.has(block.id)) return element(name, { n: numbers.get(block.id), quoted }, '');
    const attributes = {
      n: numbers.set(block.id, numbers.size + 1).size,
      by: block.speaker ?? block.role ?? block.type,
      date: isoDay(block.createdAt, block.utcOffset),
      until: factDayIfAny(block.validUntil),
      quoted,
    };
    return element(name, attributes, clipToTokens(block.text, tokens));
  }

  function showProposal(proposal: Proposal): string {
    const { id, change, text, reason, sources } = proposal;
    const [link, [draft]] = [isLink(change), draftsOf(proposal)];
    return section(
      link ? 'edge' : 'proposal',
      [
        'type' in change
          ? element('type', {}, change.type)
          : element('text', { project: draft?.scope, until: factDayIfAny(draft?.validUntil) }, text),
        ...(reason ? [element('why', {}, clipToTokens(reason, MOST.tokens))] : []),
        ...findBlocks(ctx, ANY_JOB, targetsOf(change)).map((block, end) =>
          show(link ? (end === 0 ? 'from' : 'to') : 'replaces', block),
        ),
        ...sources
          .slice(0, MOST.sources)
          .flatMap(({ blockId, quote }) =>
            findBlocks(ctx, ANY_JOB, [blockId]).map((block) => show('source', block, quote)),
          ),
      ],
      { id, kind: change.kind },
    );
  }

  const claims = batch.filter(({ change }) => !isLink(change));
  const similar = await Promise.all(
    claims.map(({ text }) => similarTo(ctx, text, { audience: ANY_JOB, k: MOST.similar, tier: 'ltm' })),
  );
  const besides =
    claims.length > 0
      ? [...coreBlocks(ctx, ANY_JOB).slice(0, BESIDES.core), ...newestMemories(ctx, ANY_JOB, BESIDES.newest)]
      : [];
  const proposals = batch.map(showProposal);
  const current = findBlocks(ctx, ANY_JOB, new Set([...similar.flat(), ...besides].map(({ id }) => id)))
    .filter(({ id }) => !numbers.has(id))
    .map((block) => show('current-memory', block, null, MOST.memoryTokens));
  return [element('today', {}, isoDay(ctx.clock.now())), ...proposals, ...current].join('\n');
}
