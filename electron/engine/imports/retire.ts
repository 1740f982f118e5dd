import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  awaitsChange,
  BOOKKEEPING,
  dropRetirements,
  extractAgainFrom,
  findBlocks,
  memoriesRestingOn,
  originOfWording,
  pendingFromSource,
  pendingPrunesOf,
  progressOf,
  recordRetirement,
  recordWithdrawal,
  renewCardAfter,
  retiredBy,
  setListed,
  setProposalState,
  sourceBlocksOf,
  spoilSummariesOver,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { findProposals, propose, targetsOf, withdraw } from '../review/index.ts';

const isListed = ({ status }: Block): boolean => status !== 'unlisted';

/** Brings the cards and the episodes around some messages into line with them. */
export function mendAround(ctx: Context, ids: readonly string[], { learnAgain }: { learnAgain: boolean }): void {
  const summarised = new Set<string>();
  for (const { threadId, position } of findBlocks(ctx, BOOKKEEPING, ids)) {
    if (threadId === null || position === null) continue;
    renewCardAfter(ctx, { threadId, position });
    if (learnAgain) extractAgainFrom(ctx, { threadId, position });
    if (position >= progressOf(ctx, threadId).treeEnd) continue;
    spoilSummariesOver(ctx, { threadId, position });
    summarised.add(threadId);
  }
  for (const threadId of summarised) mendTree(ctx, threadId, ids);
}

export function withdrawFor(ctx: Context, proposalId: string, importId: string | null): void {
  withdraw(ctx, proposalId);
  if (importId !== null) recordWithdrawal(ctx, proposalId, importId);
}

/** Puts withdrawn proposals back in the queue, if what they rest on and what they would change are still there. */
export function reopen(ctx: Context, proposalIds: readonly string[]): void {
  for (const { id, state, change, sources } of findProposals(ctx, BOOKKEEPING, proposalIds)) {
    const needed = [...new Set([...sources.map(({ blockId }) => blockId), ...targetsOf(change)])];
    const present = findBlocks(ctx, BOOKKEEPING, needed).filter(({ status }) => status === 'active');
    if (state === 'withdrawn' && sources.length > 0 && present.length === needed.length)
      setProposalState(ctx, 'pending', null, id);
  }
}

/** Withdraws the pending proposals from some messages that have no other evidence, and gives what they would have changed. */
export function withdrawFrom(
  ctx: Context,
  ids: readonly string[],
  isEvidence: (source: Block) => boolean,
  importId: string | null,
): string[] {
  const pending = new Set(ids.flatMap((id) => pendingFromSource(ctx, BOOKKEEPING, id)));
  return findProposals(ctx, BOOKKEEPING, [...pending]).flatMap(({ id, change, edits, sources }) => {
    const sourceIds = sources.map(({ blockId }) => blockId);
    // One that the user has reworded is partly their own.
    if (edits !== null || findBlocks(ctx, BOOKKEEPING, sourceIds).some(isEvidence)) return [];
    withdrawFor(ctx, id, importId);
    return targetsOf(change);
  });
}

/**
 * Takes messages out of recall and of learning, though they stay in their conversations. Gives the memories that rested
 * on them, or were about to.
 */
export function retire(ctx: Context, ids: readonly string[], importId: string | null): Block[] {
  if (ids.length === 0) return [];
  setListed(ctx, false, ids);
  if (importId !== null) for (const id of ids) recordRetirement(ctx, id, importId);
  const targetIds = withdrawFrom(ctx, ids, isListed, importId);
  mendAround(ctx, ids, { learnAgain: false });
  return [...memoriesRestingOn(ctx, BOOKKEEPING, ids), ...findBlocks(ctx, BOOKKEEPING, targetIds)];
}

export function reinstate(ctx: Context, ids: readonly string[]): void {
  if (ids.length === 0) return;
  setListed(ctx, true, ids);
  dropRetirements(ctx, ids);
  for (const { id } of memoriesRestingOn(ctx, BOOKKEEPING, ids)) dropPrunesOf(ctx, id);
  mendAround(ctx, ids, { learnAgain: true });
}

export function reinstateRetired(ctx: Context, importId: string): void {
  reinstate(ctx, retiredBy(ctx, importId));
}

/** Proposes to prune those of the memories that are left with nothing to rest on, and gives the proposals. */
export function proposePruning(
  ctx: Context,
  memories: Block[],
  reason: string,
  batchId: string | null,
  isEvidence: (source: Block) => boolean = isListed,
): string[] {
  const believed = memories.filter(({ tier, status }) => tier === 'ltm' && status === 'active');
  return [...new Set(believed.map(({ id }) => id))].flatMap((targetId) => {
    const stands =
      sourceBlocksOf(ctx, BOOKKEEPING, targetId).some(isEvidence) ||
      awaitsChange(ctx, BOOKKEEPING, targetId) ||
      originOfWording(ctx, BOOKKEEPING, targetId) === 'user';
    if (stands) return [];
    const change = { kind: 'prune', targetId } as const;
    const proposed = propose(ctx, { change, origin: 'import', madeBy: MADE_WITHOUT_MODEL, reason, batchId });
    return proposed.outcome === 'proposed' || proposed.outcome === 'pending' ? [proposed.id] : [];
  });
}

/** What an import proposed to prune has evidence again. */
export function dropPrunesOf(ctx: Context, memoryId: string): void {
  for (const id of pendingPrunesOf(ctx, BOOKKEEPING, memoryId)) withdraw(ctx, id);
}
