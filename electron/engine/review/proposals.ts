import { ReverieError } from '#shared/errors.ts';
import type { Proposal } from '#shared/proposal.ts';
import {
  adviceOn,
  type Audience,
  BOOKKEEPING,
  findBlock,
  findVerdict,
  type ProposalRow,
  proposalRow,
  proposalSources,
  proposalTargets,
  type Target,
  versionsMadeBy,
} from '../data/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { digestOf } from './drafts.ts';
import { kindOf, touchedBy } from './kinds.ts';

function isStale(ctx: Context, row: ProposalRow, targets: readonly Target[]): boolean {
  return touchedBy(row).some((id) => {
    const block = findBlock(ctx, BOOKKEEPING, id);
    const seen = targets.find((target) => target.blockId === id)?.digest;
    return !block || block.status === 'retracted' || (typeof seen === 'string' && seen !== digestOf(block));
  });
}

function filledOut(ctx: Context, audience: Audience, row: ProposalRow): Proposal {
  const { id, change, state, verdictId } = row;
  const targets = proposalTargets(ctx, id);
  const advice = adviceOn(ctx, id) ?? null;
  const followed =
    state === 'approved' && advice?.edit && findVerdict(ctx, audience, verdictId)?.by === 'agent'
      ? [advice.edit]
      : null;
  const named = (blockId: string): string =>
    `“${preview(findBlock(ctx, audience, blockId)?.text ?? 'something forgotten', 120)}”`;
  return {
    ...row,
    advice,
    text: (followed ?? row.edits)?.map((draft) => draft.text).join('\n') ?? kindOf(change).describe(change, named),
    sources: proposalSources(ctx, id),
    displacedIds: targets.filter((target) => target.displaced).map((target) => target.blockId),
    blockIds: versionsMadeBy(ctx, audience, verdictId).map((version) => version.blockId),
    stale: state === 'pending' && isStale(ctx, row, targets),
  };
}

/** In the order asked for, leaving out any that are gone. */
export function findProposals(ctx: Context, audience: Audience, ids: readonly string[]): Proposal[] {
  return ids.flatMap((id) => proposalRow(ctx, audience, id) ?? []).map((row) => filledOut(ctx, audience, row));
}

export function getProposal(ctx: Context, audience: Audience, id: string): Proposal {
  const [proposal] = findProposals(ctx, audience, [id]);
  if (!proposal) throw new ReverieError('not-found', `There is no proposal ${id}.`);
  return proposal;
}

export function getPending(ctx: Context, audience: Audience, id: string): Proposal {
  const proposal = getProposal(ctx, audience, id);
  if (proposal.state !== 'pending')
    throw new ReverieError('conflict', `Proposal ${id} has already been ${proposal.state}.`);
  return proposal;
}
