import { ReverieError } from '#shared/errors.ts';
import type { Source } from '#shared/memory.ts';
import type { Advice, Change, Draft, Proposal } from '#shared/proposal.ts';
import { type Context, preview } from '../kernel/index.ts';
import { findBlock } from '../memory/index.ts';
import { digestOf, touchedBy } from './change.ts';

type Derived = 'text' | 'sources' | 'displacedIds' | 'blockIds' | 'stale' | 'advice';
type ProposalRow = Omit<Proposal, Derived | 'change' | 'edits'> & { change: string; edits: string | null };

const COLUMNS =
  'id, kind, origin, state, madeBy, threadId, batchId, verdictId, createdAt, laterAt, mergeIntoId, reason, change, edits';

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

function adviceOn(ctx: Context, id: string): Advice | null {
  const row = ctx.store.get<Omit<Advice, 'edit'> & { edit: string | null }>(
    'SELECT decision, reason, edit, at, seenAt FROM advice WHERE proposalId = ?',
    id,
  );
  return row ? { ...row, edit: row.edit === null ? null : (JSON.parse(row.edit) as Draft) } : null;
}

function givenByAgent(ctx: Context, verdictId: string | null): boolean {
  return ctx.store.number(`SELECT "by" = 'agent' FROM verdict WHERE id = ?`, verdictId) === 1;
}

function isStale(ctx: Context, targetIds: readonly string[], targets: readonly Target[]): boolean {
  return targetIds.some((id) => {
    const block = findBlock(ctx, id);
    const digest = targets.find((target) => target.blockId === id)?.digest;
    return !block || block.status === 'retracted' || (typeof digest === 'string' && digest !== digestOf(block));
  });
}

function fromRow(ctx: Context, row: ProposalRow): Proposal {
  const change = JSON.parse(row.change) as Change;
  const edits = row.edits === null ? null : (JSON.parse(row.edits) as Draft[]);
  const targets = ctx.store.all<Target>('SELECT * FROM proposal_target WHERE proposalId = ?', row.id);
  const advice = adviceOn(ctx, row.id);
  const followed = row.state === 'approved' && advice?.edit && givenByAgent(ctx, row.verdictId) ? [advice.edit] : null;
  return {
    ...row,
    change,
    edits,
    text: (followed ?? edits)?.map((draft) => draft.text).join('\n') ?? wordsFor(ctx, change),
    sources: ctx.store.all<Source>(
      'SELECT blockId, quote FROM proposal_source WHERE proposalId = ? ORDER BY rowid',
      row.id,
    ),
    displacedIds: targets.filter((target) => target.displaced).map((target) => target.blockId),
    blockIds: ctx.store.column<string>(
      'SELECT blockId FROM block_version WHERE verdictId = ? ORDER BY rowid',
      row.verdictId,
    ),
    stale: row.state === 'pending' && isStale(ctx, touchedBy({ ...row, change }), targets),
    advice,
  };
}

/** `clause` is what follows WHERE. */
export function selectProposals(ctx: Context, clause: string, ...params: unknown[]): Proposal[] {
  return ctx.store
    .all<ProposalRow>(`SELECT ${COLUMNS} FROM proposal WHERE ${clause}`, ...params)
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
