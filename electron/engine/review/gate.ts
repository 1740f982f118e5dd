import { ReverieError } from '#shared/errors.ts';
import type { Proposal, Verdict } from '#shared/proposal.ts';
import { type Context, newId } from '../kernel/index.ts';
import { changeByVerdict, getBlock, stateOf, versionsOf } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { apply } from './apply.ts';
import { digestOf } from './change.ts';
import { getPending, getProposal } from './proposals.ts';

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

/** The one gate: long-term memory changes here, and in `undo`, and nowhere else. */
export function decide(ctx: Context, proposalId: string, decision: Decision): Proposal {
  return ctx.store.transaction(() => {
    const proposal = getPending(ctx, proposalId);
    const approved = decision.decision === 'approve';
    if (approved && proposal.stale) {
      throw new ReverieError(
        'conflict',
        'The memory that this would change has changed since it was proposed, so nothing was overwritten.',
      );
    }
    const { id } = record(ctx, proposalId, decision);
    ctx.store.run(
      'UPDATE proposal SET state = ?, verdictId = ? WHERE id = ?',
      approved ? 'approved' : 'rejected',
      id,
      proposalId,
    );
    if (approved) apply(ctx, proposal, id);
    else ctx.store.run(`UPDATE edge SET state = 'rejected', verdictId = ? WHERE proposalId = ?`, id, proposalId);
    return getProposal(ctx, proposalId);
  });
}

function restore(ctx: Context, blockId: string, verdictId: string, undoId: string): void {
  const versions = versionsOf(ctx, blockId);
  const index = versions.findIndex((version) => version.verdictId === verdictId);
  const [left, before] = [versions[index], versions[index - 1]];
  if (!left || digestOf(left) !== digestOf(getBlock(ctx, blockId))) {
    throw new ReverieError('conflict', `${blockId} has changed since that verdict. Undo the later change first.`);
  }
  changeByVerdict(ctx, undoId, blockId, before ? stateOf(before) : { status: 'retracted' });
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
