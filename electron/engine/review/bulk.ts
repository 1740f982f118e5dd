import type { BulkResult } from '#shared/api/review.ts';
import { hasCode } from '#shared/errors.ts';
import { draftsOf, type Proposal } from '#shared/proposal.ts';
import type { Context } from '../kernel/index.ts';
import { type Decision, giveVerdict, undo } from './gate.ts';
import { getPending } from './proposals.ts';

/** One that cannot be done is reported, and does not hold up the rest. */
function eachOf(ctx: Context, ids: Iterable<string>, work: (id: string) => string): BulkResult {
  return ctx.store.transaction(() => {
    const result: BulkResult = { verdictIds: [], failed: [] };
    for (const id of new Set(ids)) {
      try {
        result.verdictIds.push(work(id));
      } catch (error) {
        if (!hasCode(error, 'conflict', 'not-found', 'forbidden', 'invalid-input')) throw error;
        result.failed.push({ id, code: error.code, message: error.message });
      }
    }
    return result;
  });
}

function mayFailHalfway(proposal: Proposal): boolean {
  return proposal.kind !== 'create' || draftsOf(proposal).some((draft) => draft.level === 'core');
}

export function decideMany(ctx: Context, ids: readonly string[], decision: Decision): BulkResult {
  return eachOf(ctx, ids, (id) => {
    const proposal = getPending(ctx, id);
    const give = (): string => giveVerdict(ctx, proposal, decision);
    // A savepoint makes FTS5 flush, so only those that might need one get one.
    return mayFailHalfway(proposal) ? ctx.store.transaction(give) : give();
  });
}

/** Takes verdicts' ids or proposals', and undoes the newest first, since it may rest on an older one. */
export function undoMany(ctx: Context, ids: readonly string[]): BulkResult {
  const place = new Map(
    ids.map((id) => [id, ctx.store.number('SELECT max(seq) FROM verdict WHERE id = @id OR proposalId = @id', { id })]),
  );
  const newestFirst = ids.toSorted((one, other) => (place.get(other) ?? 0) - (place.get(one) ?? 0));
  return eachOf(ctx, newestFirst, (id) => undo(ctx, id).id);
}
