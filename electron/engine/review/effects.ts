import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Draft, Proposal } from '#shared/proposal.ts';
import type { Instant } from '#shared/time.ts';
import {
  addSources,
  BOOKKEEPING,
  dropImpliedEdges,
  edgesOf,
  findBlock,
  findBlocks,
  getBlock,
  markNeverBelieved,
  proposalLinks,
  proposalRow,
  versionsMadeBy,
  versionsOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { changeByVerdict, coreMemory, createByVerdict, insertEdge, stateOf } from '../memory/index.ts';
import { digestOf } from './drafts.ts';

export interface Applying {
  ctx: Context;
  proposal: Proposal;
  verdictId: string;
}

export function create(
  { ctx, proposal, verdictId }: Applying,
  draft: Draft,
  status: Block['status'] = 'active',
): Block {
  const saidAt = findBlocks(
    ctx,
    BOOKKEEPING,
    proposal.sources.map((source) => source.blockId),
  ).map((source) => source.createdAt);
  const block = createByVerdict(ctx, verdictId, {
    ...draft,
    status,
    madeBy: proposal.madeBy,
    createdAt: saidAt.length > 0 ? Math.min(...saidAt) : undefined,
  });
  addSources(ctx, block.id, proposal.sources, verdictId);
  return block;
}

function memoryMadeBy(ctx: Context, proposalId: string): Block | undefined {
  const [first] = versionsMadeBy(ctx, BOOKKEEPING, proposalRow(ctx, BOOKKEEPING, proposalId)?.verdictId ?? null);
  return first && findBlock(ctx, BOOKKEEPING, first.blockId);
}

/** An older fact that is approved after the one that replaces it is history from the start. */
export function createInOrder(applying: Applying, draft: Draft): void {
  const { ctx, proposal } = applying;
  const [newer] = proposalLinks(ctx, { id: proposal.id })
    .filter(({ toId, type }) => toId === proposal.id && type === 'supersedes')
    .flatMap(({ fromId }) => memoryMadeBy(ctx, fromId) ?? []);
  if (!newer) return void create(applying, draft);
  const { id } = create(applying, { ...draft, validUntil: endBy(newer, draft) }, 'superseded');
  markNeverBelieved(ctx, id);
}

export function reword({ ctx, proposal, verdictId }: Applying, id: string, draft: Draft, tier: Block['tier']): void {
  // Correcting the wording of a fact that no longer holds must not make it current again.
  const status = getBlock(ctx, BOOKKEEPING, id).status === 'superseded' ? 'superseded' : 'active';
  // A note stays a note, of the type that it was, until it is promoted.
  changeByVerdict(
    ctx,
    verdictId,
    id,
    tier === 'ltm' ? { ...draft, tier, status } : { text: draft.text, scope: draft.scope },
  );
  addSources(ctx, id, proposal.sources, verdictId);
}

/** When a fact stopped holding, given the one that replaces it: not before it began, nor after an end that it had. */
export function endBy(newer: Block, { validFrom, validUntil }: Pick<Draft, 'validFrom' | 'validUntil'>): Instant {
  return Math.max(validFrom ?? -Infinity, Math.min(validUntil ?? Infinity, newer.validFrom ?? newer.createdAt));
}

export function retire(
  { ctx, verdictId }: Applying,
  id: string,
  successor: Block,
  validUntil: Block['validUntil'],
): void {
  changeByVerdict(ctx, verdictId, id, { status: 'superseded', validUntil });
  insertEdge(ctx, { fromId: successor.id, toId: id, type: 'supersedes', state: 'approved', reason: null, verdictId });
}

export function demote({ ctx, verdictId }: Applying, id: string): void {
  const { level, tier } = getBlock(ctx, BOOKKEEPING, id);
  if (tier === 'stm') throw new ReverieError('invalid-input', `${id} is already short-term.`);
  changeByVerdict(ctx, verdictId, id, level === 'core' ? { level: 'knowledge' } : { tier: 'stm', type: 'observation' });
}

/** A verdict changes a block once at most. */
function canChange({ verdictId }: Applying, block: Block): boolean {
  return block.status === 'active' && block.verdictId !== verdictId;
}

/** Makes the edges that waited for both of their ends to be approved. */
export function joinLinkedProposals(applying: Applying): void {
  const { ctx, proposal, verdictId } = applying;
  for (const link of proposalLinks(ctx, { id: proposal.id })) {
    const [from, to] = [memoryMadeBy(ctx, link.fromId), memoryMadeBy(ctx, link.toId)];
    if (!from || !to || from.id === to.id) continue;
    if (link.type === 'supersedes' && canChange(applying, to)) retire(applying, to.id, from, endBy(from, to));
    else insertEdge(ctx, { ...link, fromId: from.id, toId: to.id, state: 'approved', verdictId });
  }
}

/** Carries out a change that adds to core, demotes what it displaces, and refuses to let core outgrow its budget. */
export function withinCoreBudget(applying: Applying, change: () => void): void {
  const { ctx, proposal } = applying;
  const before = coreMemory(ctx, BOOKKEEPING).tokens;
  change();
  for (const block of findBlocks(ctx, BOOKKEEPING, proposal.displacedIds))
    if (block.level === 'core' && canChange(applying, block)) demote(applying, block.id);
  const { tokens, budget } = coreMemory(ctx, BOOKKEEPING);
  if (tokens > budget && tokens > before) {
    throw new ReverieError(
      'conflict',
      `Core memory would hold ${tokens} tokens, and its budget is ${budget}. Demote or merge a core memory first, or keep this as knowledge.`,
    );
  }
}

export interface Undoing extends Applying {
  undoId: string;
}

/** Gives each block that a verdict changed the state that it had before, and retracts those that it made. */
export function restoreVersions({ ctx, proposal, verdictId, undoId }: Undoing): void {
  for (const id of proposal.blockIds) {
    const versions = versionsOf(ctx, BOOKKEEPING, id);
    const index = versions.findIndex((version) => version.verdictId === verdictId);
    const [left, before] = [versions[index], versions[index - 1]];
    // Retracting what a later verdict let replace an older fact would leave neither believed.
    const reliedOn =
      !before &&
      edgesOf(ctx, BOOKKEEPING, id).some(
        (edge) =>
          edge.fromId === id && edge.type === 'supersedes' && edge.proposalId === null && edge.verdictId !== verdictId,
      );
    if (!left || reliedOn || digestOf(left) !== digestOf(getBlock(ctx, BOOKKEEPING, id)))
      throw new ReverieError('conflict', `${id} has changed since that verdict. Undo the later change first.`);
    changeByVerdict(ctx, undoId, id, before ? stateOf(before) : { status: 'retracted' });
    // An edge that joined it to another proposal's memory is made afresh if it is approved again.
    if (!before) dropImpliedEdges(ctx, { id });
  }
}
