import { ReverieError } from '#shared/errors.ts';
import type { Proposal, Verdict } from '#shared/proposal.ts';
import { type Context, newId } from '../kernel/index.ts';
import { changeByVerdict, getBlock, stateOf, versionsOf } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { apply } from './apply.ts';
import { digestOf } from './change.ts';
import { requireAgentMayDecide } from './policy.ts';
import { getPending, getProposal } from './proposals.ts';
import { indexClaims } from './repeats/find.ts';

export interface Decision {
  decision: 'approve' | 'reject';
  by: Verdict['by'];
  reason?: string | null;
}

function record(
  ctx: Context,
  proposalId: string,
  { decision, by, reason }: Pick<Verdict, 'decision' | 'by'> & Pick<Decision, 'reason'>,
): Verdict {
  const verdict = {
    id: newId(ctx.random, 'vrd'),
    proposalId,
    decision,
    by,
    reason: reason ? safeToStore(reason) : null,
    undoneBy: null,
    at: ctx.clock.now(),
  };
  ctx.store.insert('verdict', verdict);
  return verdict;
}

/** The one gate: long-term memory changes here, and in `undo`, and nowhere else. It needs a transaction around it. */
export function giveVerdict(ctx: Context, proposal: Proposal, decision: Decision): string {
  const approved = decision.decision === 'approve';
  if (decision.by === 'agent') requireAgentMayDecide(ctx, proposal);
  if (approved && proposal.stale) {
    throw new ReverieError(
      'conflict',
      'The memory that this would change has changed since it was proposed, so nothing was overwritten. Bring the proposal up to date, or reject it.',
    );
  }
  const { id } = record(ctx, proposal.id, decision);
  ctx.store.run(
    'UPDATE proposal SET state = ?, verdictId = ? WHERE id = ?',
    approved ? 'approved' : 'rejected',
    id,
    proposal.id,
  );
  if (approved) {
    const advised = decision.by === 'agent' ? proposal.advice?.edit : null;
    apply(ctx, advised ? { ...proposal, edits: [advised] } : proposal, id);
    indexClaims(ctx, id);
  } else {
    ctx.store.run(`UPDATE edge SET state = 'rejected', verdictId = ? WHERE proposalId = ?`, id, proposal.id);
  }
  return id;
}

/** The state is read under the write lock, so of two verdicts from two processes only the first applies. */
export function decide(ctx: Context, proposalId: string, decision: Decision): Proposal {
  return ctx.store.transaction(() => {
    giveVerdict(ctx, getPending(ctx, proposalId), decision);
    return getProposal(ctx, proposalId);
  });
}

function restore(ctx: Context, blockId: string, verdictId: string, undoId: string): void {
  const versions = versionsOf(ctx, blockId);
  const index = versions.findIndex((version) => version.verdictId === verdictId);
  const [left, before] = [versions[index], versions[index - 1]];
  // Retracting what a later verdict let replace an older fact would leave neither believed.
  const reliedOn =
    !before &&
    ctx.store.number(
      `SELECT count(*) FROM edge WHERE fromId = ? AND type = 'supersedes' AND proposalId IS NULL AND verdictId != ?`,
      blockId,
      verdictId,
    ) > 0;
  if (!left || reliedOn || digestOf(left) !== digestOf(getBlock(ctx, blockId))) {
    throw new ReverieError('conflict', `${blockId} has changed since that verdict. Undo the later change first.`);
  }
  changeByVerdict(ctx, undoId, blockId, before ? stateOf(before) : { status: 'retracted' });
  // An edge that joined it to another proposal's memory is made afresh if it is approved again.
  if (!before)
    ctx.store.run('DELETE FROM edge WHERE proposalId IS NULL AND (fromId = @blockId OR toId = @blockId)', { blockId });
}

/** Takes back a verdict, named by its own id or its proposal's. The proposal is pending again, unless it was the user's own. */
export function undo(ctx: Context, id: string): Verdict {
  return ctx.store.transaction(() => {
    const proposal = getProposal(
      ctx,
      ctx.store.column<string>('SELECT proposalId FROM verdict WHERE id = ?', id)[0] ?? id,
    );
    const { verdictId } = proposal;
    if (verdictId === null || (id !== proposal.id && id !== verdictId))
      throw new ReverieError('conflict', `${id} has no verdict that still stands.`);
    const undone = record(ctx, proposal.id, { decision: 'undo', by: 'user' });
    for (const blockId of proposal.blockIds) restore(ctx, blockId, verdictId, undone.id);
    indexClaims(ctx, undone.id);
    const own = proposal.origin === 'user';
    ctx.store.run('DELETE FROM source WHERE verdictId = ?', verdictId);
    ctx.store.run('DELETE FROM edge WHERE verdictId = ? AND (proposalId IS NULL OR ?)', verdictId, Number(own));
    ctx.store.run(`UPDATE edge SET state = 'proposed', verdictId = NULL WHERE verdictId = ?`, verdictId);
    ctx.store.run('UPDATE verdict SET undoneBy = ? WHERE id = ?', undone.id, verdictId);
    ctx.store.run(
      'UPDATE proposal SET state = ?, verdictId = NULL WHERE id = ?',
      own ? 'withdrawn' : 'pending',
      proposal.id,
    );
    return undone;
  });
}
