import type { Block } from '#shared/memory.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  advance,
  BOOKKEEPING,
  dropLeft,
  findAnswer,
  findBlocks,
  insertLeft,
  leftIn,
  type LeftMessage,
  markAnswered,
  messagesAfter,
  pendingFromSource,
  placeMessage,
  progressOf,
  setProposalState,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { findProposals, withdraw } from '../review/index.ts';
import { relist } from './projects.ts';

// A conversation is one line of messages. A message of any role can be taken out of it with those that follow, as a
// branch, and another put at its position. The branches that begin at a position are the versions of its message.

export function positionOf({ position }: Pick<Block, 'position'>): number {
  return position ?? 0;
}

/** The answer that some messages have already. A new answer to them is a new version of it. */
export function answerOf(ctx: Context, threadId: string, askedIds: readonly string[]): Block | undefined {
  const asked = findBlocks(ctx, BOOKKEEPING, askedIds);
  if (asked.length === 0) return undefined;
  return messagesAfter(ctx, BOOKKEEPING, threadId, -1, Math.min(...asked.map(positionOf))).find(({ id }) =>
    findAnswer(ctx, id)?.askedIds.some((askedId) => askedIds.includes(askedId)),
  );
}

/** Those that rest on nothing else, unless the user has put work into them. */
function withdrawProposals(ctx: Context, messageId: string, branch: readonly Block[]): string[] {
  const ids = findProposals(ctx, BOOKKEEPING, pendingFromSource(ctx, BOOKKEEPING, messageId))
    .filter(({ edits, sources }) => !edits && sources.every(({ blockId }) => branch.some(({ id }) => id === blockId)))
    .map(({ id }) => id);
  for (const id of ids) withdraw(ctx, id);
  return ids;
}

/** Takes some messages out of the line, as a version of the first. Nothing reads, recalls or learns from them. */
export function leave(ctx: Context, threadId: string, branch: readonly Block[]): void {
  const [first] = branch;
  if (!first) return;
  const { extractedEnd } = progressOf(ctx, threadId);
  for (const message of branch) {
    const { id, role, status } = message;
    insertLeft(ctx, {
      messageId: id,
      threadId,
      branch: first.seq,
      branchAt: positionOf(first),
      position: positionOf(message),
      status,
      unread: role === 'user' && positionOf(message) >= extractedEnd,
      withdrawnIds: withdrawProposals(ctx, id, branch),
    });
    placeMessage(ctx, { id, position: null, status: 'unlisted' });
    markAnswered(ctx, [id]);
  }
  // Now, while their places are empty, so that the summaries which were written with them in view go too.
  mendTree(ctx, threadId);
}

/** Puts a branch back in the line. */
export function restore(ctx: Context, threadId: string, branch: number): void {
  for (const { messageId, position, status, unread, withdrawnIds } of messagesOf(leftIn(ctx, threadId), branch)) {
    dropLeft(ctx, messageId);
    placeMessage(ctx, { id: messageId, position, status });
    for (const { id, state } of findProposals(ctx, BOOKKEEPING, withdrawnIds))
      if (state === 'withdrawn') setProposalState(ctx, 'pending', null, id);
    if (unread && position < progressOf(ctx, threadId).extractedEnd)
      advance(ctx, threadId, { extractedEnd: position, extractedChars: 0 });
  }
  relist(ctx, threadId);
}

export function messagesOf(left: readonly LeftMessage[], branch: number): LeftMessage[] {
  return left.filter((message) => message.branch === branch);
}

/** Oldest first; none if it is the only one. */
export function versionsOfMessage(left: readonly LeftMessage[], { id, seq, position }: Block): string[] {
  const others = left.filter((other) => other.branchAt === position && other.position === position);
  const all = [...others, { messageId: id, branch: seq }].sort((a, b) => a.branch - b.branch);
  return others.length === 0 ? [] : all.map(({ messageId }) => messageId);
}

/** After messages have been forgotten, every version that remains can still be reached, and so forgotten too. */
export function mendVersions(ctx: Context, threadId: string): void {
  for (const [first] of Map.groupBy(leftIn(ctx, threadId), ({ branch }) => branch).values()) {
    if (!first || first.position === first.branchAt) continue;
    dropLeft(ctx, first.messageId);
    insertLeft(ctx, { ...first, position: first.branchAt });
  }
  const left = leftIn(ctx, threadId);
  const newest = new Map(left.filter((one) => one.position === one.branchAt).map((one) => [one.branchAt, one.branch]));
  for (const [at, branch] of newest) {
    const inLine = messagesAfter(ctx, BOOKKEEPING, threadId, 1, at - 1)[0]?.position === at;
    const inAnotherBranch = left.some(({ position, branchAt }) => position === at && branchAt < at);
    if (!inLine && !inAnotherBranch) restore(ctx, threadId, branch);
  }
}
