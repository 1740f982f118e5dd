import { ReverieError } from '#shared/errors.ts';
import type { Source } from '#shared/memory.ts';
import type { Change, Draft, Proposal } from '#shared/proposal.ts';
import { type Context, preview } from '../kernel/index.ts';
import { findBlock } from '../memory/index.ts';
import { digestOf, targetsOf } from './change.ts';

type ProposalRow = Pick<
  Proposal,
  'id' | 'kind' | 'origin' | 'state' | 'madeBy' | 'threadId' | 'batchId' | 'verdictId' | 'createdAt' | 'reason'
> & { change: string; edits: string | null };

interface Target {
  blockId: string;
  displaced: number;
  digest: string | null;
}

function wordsFor(ctx: Context, change: Change): string {
  const named = (id: string): string => `“${preview(findBlock(ctx, id)?.text ?? 'something forgotten', 120)}”`;
  if ('draft' in change) return change.draft.text;
  if (change.kind === 'link')
    return `${named(change.fromId)} ${change.type === 'related' ? 'is related to' : change.type} ${named(change.toId)}`;
  return `${change.kind === 'prune' ? 'Prune' : 'Demote'} ${named(change.targetId)}`;
}

function isStale(ctx: Context, change: Change, targets: readonly Target[]): boolean {
  return targetsOf(change).some((id) => {
    const block = findBlock(ctx, id);
    const digest = targets.find((target) => target.blockId === id)?.digest;
    return !block || block.status === 'retracted' || (typeof digest === 'string' && digest !== digestOf(block));
  });
}

function fromRow(ctx: Context, row: ProposalRow): Proposal {
  const change = JSON.parse(row.change) as Change;
  const edits = row.edits === null ? null : (JSON.parse(row.edits) as Draft[]);
  const targets = ctx.store.all<Target>('SELECT * FROM proposal_target WHERE proposalId = ?', row.id);
  return {
    ...row,
    change,
    edits,
    text: edits?.map((draft) => draft.text).join('\n') ?? wordsFor(ctx, change),
    sources: ctx.store.all<Source>(
      'SELECT blockId, quote FROM proposal_source WHERE proposalId = ? ORDER BY rowid',
      row.id,
    ),
    displacedIds: targets.filter((target) => target.displaced).map((target) => target.blockId),
    blockIds: ctx.store.column<string>(
      'SELECT blockId FROM block_version WHERE verdictId = ? ORDER BY rowid',
      row.verdictId,
    ),
    stale: row.state === 'pending' && isStale(ctx, change, targets),
  };
}

/** `clause` is what follows WHERE. */
export function selectProposals(ctx: Context, clause: string, ...params: unknown[]): Proposal[] {
  return ctx.store
    .all<ProposalRow>(
      `SELECT id, kind, origin, state, madeBy, threadId, batchId, verdictId, createdAt, reason, change, edits FROM proposal WHERE ${clause}`,
      ...params,
    )
    .map((row) => fromRow(ctx, row));
}

export function getProposal(ctx: Context, id: string): Proposal {
  const [proposal] = selectProposals(ctx, 'id = ?', id);
  if (!proposal) throw new ReverieError('not-found', `There is no proposal ${id}.`);
  return proposal;
}

export function getPending(ctx: Context, id: string): Proposal {
  const proposal = getProposal(ctx, id);
  if (proposal.state !== 'pending')
    throw new ReverieError('conflict', `Proposal ${id} has already been ${proposal.state}.`);
  return proposal;
}
