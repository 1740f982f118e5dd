import type { Block } from '#shared/memory.ts';
import type { Change } from '#shared/proposal.ts';
import { ANY_JOB, type CoreCandidate, isInDoubt, knowledgeForCore } from '../../data/index.ts';
import { type Context, estimateTokens } from '../../kernel/index.ts';

/** Fewer new facts than this are not worth a call of their own, unless one has recurred. */
const WORTH_A_CALL = 3;

/** Knowledge is weighed for core if it is this confident, or has come up in so many conversations or answers. */
const ENOUGH = { confidence: 0.9, conversations: 2, citations: 3 } as const;

const MOST_CANDIDATES = 60;

/** Knowledge that is confident or has recurred, and that no core statement rests on yet. The most pressing is first. */
export function coreCandidates(ctx: Context): CoreCandidate[] {
  return knowledgeForCore(ctx, ANY_JOB, { ...ENOUGH, now: ctx.clock.now(), limit: MOST_CANDIDATES }).filter(
    ({ id }) => !isInDoubt(ctx, ANY_JOB, id),
  );
}

export function worthDistilling(candidates: readonly CoreCandidate[]): boolean {
  const fresh = candidates.filter((candidate) => candidate.fresh);
  return fresh.length >= WORTH_A_CALL || fresh.some((candidate) => candidate.recurred || candidate.corrects);
}

export interface Promotion {
  change: Change;
  displacedIds?: string[];
}

function replacedBy({ change, displacedIds = [] }: Promotion): string[] {
  if (change.kind === 'merge') return [...change.targetIds, ...displacedIds];
  return change.kind === 'revise' ? [change.targetId, ...displacedIds] : displacedIds;
}

function tokensOf({ change }: Promotion): number {
  return 'draft' in change ? estimateTokens(change.draft.text) : 0;
}

/**
 * The core memories that must go back to knowledge for a change to fit, supposing that the promotions which are already
 * waiting are approved too. The least cited go first, then the least certain, then the oldest. Null if it cannot fit.
 */
export function displacedBy(
  change: Change,
  core: readonly Block[],
  waiting: readonly Promotion[],
  budget: number,
): string[] | null {
  const promotions = [...waiting, { change }];
  const leaving = new Set(promotions.flatMap(replacedBy));
  const staying = core
    .filter((block) => !leaving.has(block.id))
    .sort((a, b) => a.citations - b.citations || (a.confidence ?? 1) - (b.confidence ?? 1) || a.seq - b.seq);
  const sizes = [...promotions.map(tokensOf), ...staying.map((block) => estimateTokens(block.text))];
  let excess = sizes.reduce((sum, size) => sum + size, -budget);
  const displaced: string[] = [];
  for (const block of staying) {
    if (excess <= 0) break;
    displaced.push(block.id);
    excess -= estimateTokens(block.text);
  }
  return excess <= 0 ? displaced : null;
}
