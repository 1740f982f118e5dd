import type { Block } from '#shared/memory.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  advance,
  BOOKKEEPING,
  dropLeft,
  findAnswer,
  findBlocks,
  findLeft,
  insertLeft,
  leftIn,
  type LeftMessage,
  markAnswered,
  messagesAfter,
  pendingOnBlocks,
  pendingFromSource,
  placeMessage,
  progressOf,
  relistNotes,
  setProposalState,
  takePlace,
  unlistLeftNotes,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { findProposals, withdraw } from '../review/index.ts';
import { mendTitle } from './conversations/titles.ts';
import { leaveReminders, restoreReminders } from './left-reminders.ts';
import { relist } from './projects.ts';

// A conversation is one line of messages. A message of any role can be taken out of it with those that follow, as a
// branch, and another put at its position. The branches that begin at a position are the versions of its message.

type IdTest = (id: string) => boolean;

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

/** Those that rest on a message which was left, or that it made, and on nothing else; unless the user has put work into them. */
function withdrawProposals(ctx: Context, messageId: string, isLeft: IdTest, keptIds: readonly string[]): string[] {
  const { proposalIds = [], askedIds = [] } = findAnswer(ctx, messageId) ?? {};
  const candidates = new Set([...pendingFromSource(ctx, BOOKKEEPING, messageId), ...proposalIds]);
  const ids = findProposals(ctx, BOOKKEEPING, [...candidates])
    .filter(({ id, state, edits }) => state === 'pending' && !edits && !keptIds.includes(id))
    .filter(({ id, sources }) =>
      sources.every(({ blockId }) => isLeft(blockId) || (proposalIds.includes(id) && askedIds.includes(blockId))),
    )
    .map(({ id }) => id);
  for (const id of ids) withdraw(ctx, id);
  return ids;
}

/**
 * Takes some messages out of the line, as a version of the first. Nothing reads, recalls or learns from them.
 * The proposals in `keptIds` were made again by the version that takes their place.
 */
export function leave(ctx: Context, threadId: string, branch: readonly Block[], keptIds: readonly string[] = []): void {
  const [first] = branch;
  if (!first) return;
  const { extractedEnd } = progressOf(ctx, threadId);
  const ids = new Set(branch.map(({ id }) => id));
  const isLeft: IdTest = (id) => ids.has(id) || findLeft(ctx, id) !== undefined;
  const reminderIds = leaveReminders(ctx, branch);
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
      withdrawnIds: [...withdrawProposals(ctx, id, isLeft, keptIds), ...(message === first ? reminderIds : [])],
    });
    placeMessage(ctx, { id, position: null, status: 'unlisted' });
  }
  // A dream's links to them, which it can find again if they return.
  for (const id of pendingOnBlocks(ctx, BOOKKEEPING, ids)) withdraw(ctx, id);
  markAnswered(ctx, ids);
  unlistLeftNotes(ctx, { ids });
  // Now, while their places are empty, so that the summaries which were written with them in view go too.
  mendTree(ctx, threadId);
}

/** The message that now has this position has yet to be read for memories. */
function readAgainFrom(ctx: Context, threadId: string, position: number): void {
  if (position <= progressOf(ctx, threadId).extractedEnd)
    advance(ctx, threadId, { extractedEnd: position, extractedChars: 0 });
}

/** An edit sets the reading back. What had been read of a branch is not read twice, or a forgotten memory could return. */
export function passOverRead(ctx: Context, threadId: string, branch: number): void {
  const messages = messagesOf(leftIn(ctx, threadId), branch);
  const [first, last] = [messages[0], messages.at(-1)];
  if (!first || !last) return;
  const { extractedEnd } = progressOf(ctx, threadId);
  const readEnd = messages.find(({ unread }) => unread)?.position ?? last.position + 1;
  if (extractedEnd >= first.branchAt && extractedEnd < readEnd)
    advance(ctx, threadId, { extractedEnd: readEnd, extractedChars: 0 });
}

/** Gives a new message the place of one that was left, which makes it that one's next version. */
export function putInPlace(ctx: Context, threadId: string, { id, role, status }: Block, position: number): void {
  placeMessage(ctx, { id, position, status });
  if (role === 'user') readAgainFrom(ctx, threadId, position);
  relist(ctx, threadId);
  mendTitle(ctx, threadId);
}

/** Puts a branch back in the line. */
export function restore(ctx: Context, threadId: string, branch: number): void {
  const left = leftIn(ctx, threadId);
  const messages = messagesOf(left, branch);
  const withdrawn = new Set(left.flatMap(({ withdrawnIds }) => withdrawnIds));
  for (const { messageId, position, status, unread, withdrawnIds } of messages) {
    dropLeft(ctx, messageId);
    placeMessage(ctx, { id: messageId, position, status });
    // Several versions may have made the same proposal, and it went with the last of them.
    const shared = findAnswer(ctx, messageId)?.proposalIds.filter((id) => withdrawn.has(id)) ?? [];
    for (const { id, state } of findProposals(ctx, BOOKKEEPING, [...withdrawnIds, ...shared]))
      if (state === 'withdrawn') setProposalState(ctx, 'pending', null, id);
    restoreReminders(ctx, withdrawnIds);
    if (unread) readAgainFrom(ctx, threadId, position);
  }
  relistNotes(ctx, { ids: messages.map(({ messageId }) => messageId) });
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

/** The line goes on without the branch, so what the user went on to say in it becomes a version of the line's next message. */
function splitOff(ctx: Context, branch: readonly LeftMessage[], next: Block): void {
  const blocks = findBlocks(
    ctx,
    BOOKKEEPING,
    branch.map(({ messageId }) => messageId),
  );
  const from = blocks.findIndex(({ role }, index) => index > 0 && role === 'user');
  const first = blocks[from];
  if (!first) return;
  for (const message of branch.slice(from)) {
    const position =
      message.messageId === first.id ? positionOf(next) : (takePlace(ctx, 0, message.threadId)?.position ?? 0);
    dropLeft(ctx, message.messageId);
    insertLeft(ctx, { ...message, branch: first.seq, branchAt: positionOf(next), position });
  }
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
    const [next] = messagesAfter(ctx, BOOKKEEPING, threadId, 1, at - 1);
    const inAnotherBranch = left.some(({ position, branchAt }) => position === at && branchAt < at);
    if (next?.position === at || inAnotherBranch) continue;
    if (next) splitOff(ctx, messagesOf(left, branch), next);
    restore(ctx, threadId, branch);
  }
  mendTitle(ctx, threadId);
}
