import type { Sent } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { copyAttachments } from '../../attachments/index.ts';
import {
  answersIn,
  awaitAnswer,
  findAnswer,
  findBlocks,
  getBlock,
  getThread,
  messagesAfter,
  privacyOf,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { appendMessage } from '../../memory/index.ts';
import { markedIf } from '../../privacy/index.ts';
import { maskAndTell } from '../../secrets/index.ts';
import { isUnfinished } from '../../threads/index.ts';
import { storeAnswer } from '../answer.ts';
import { takeReport, unreportedForks } from '../forks/news.ts';
import { isAtWork } from '../outside/approvals.ts';
import { nothingGathered } from '../turn.ts';
import { leave, positionOf, putInPlace } from '../versions.ts';
import { cancel, stop } from './interrupt.ts';
import { retry, stillAtWork } from './redo.ts';
import { getConversation, giveUpFailed, resume, takeUp } from './send.ts';

// The two ways in which the user starts a new branch half-way up a conversation.

function getInLine(ctx: Context, messageId: string): { message: Block; thread: Thread } {
  const message = getBlock(ctx, THE_USER, messageId);
  if (message.level !== 'message' || message.threadId === null)
    throw new ReverieError('invalid-input', 'That is a memory or a summary, not a message.');
  if (message.position === null)
    throw new ReverieError('conflict', 'That message is in a version which was left. Go back to that version first.');
  return { message, thread: getConversation(ctx, message.threadId) };
}

/** Leaves a message with all that follows it. A reply in the making is stopped, and stays with the branch; a tool's question goes. */
function leaveFrom(ctx: Context, { id }: Thread, from: number, inheritedIds: readonly string[] = []): void {
  const earlier = answersIn(ctx, THE_USER, [id]).filter(({ position }) => position !== null && position < from);
  const staying = new Set([...inheritedIds, ...earlier.flatMap(({ forkIds }) => forkIds)]);
  const going = unreportedForks(ctx, id).filter((fork) => fork.callId === null && !staying.has(fork.id));
  const busy = going.find((fork) => isAtWork(ctx, fork));
  if (busy) throw stillAtWork(busy);
  // Or their results would be announced in the new branch.
  for (const fork of going) takeReport(ctx, fork);
  stop(ctx, id);
  giveUpFailed(ctx, getThread(ctx, id));
  for (const fork of going.filter(isUnfinished)) cancel(ctx, fork.id);
  leave(ctx, id, messagesAfter(ctx, THE_USER, id, -1, from - 1));
}

/** The one place where an edited message is made. */
function makeEdited(ctx: Context, threadId: string, old: Block, text: string): Block {
  // It mostly repeats the old one, so it is as private.
  const needsMark = privacyOf(ctx, old.id) !== undefined && privacyOf(ctx, threadId) === undefined;
  const edited = markedIf(ctx, needsMark, () => appendMessage(ctx, { threadId, role: 'user', origin: 'chat', text }));
  putInPlace(ctx, threadId, edited, positionOf(old));
  copyAttachments(ctx, old.id, edited.id);
  return edited;
}

/** The old wording stays as a version, with all that followed it. */
export function editMessage(ctx: Context, messageId: string, text: string): Sent {
  const masked = maskAndTell(ctx, text);
  const sent = ctx.store.transaction(() => {
    const { message, thread } = getInLine(ctx, messageId);
    if (message.role !== 'user' || message.origin !== 'chat')
      throw new ReverieError('invalid-input', 'Only a message that you wrote in Reverie can be edited.');
    leaveFrom(ctx, thread, positionOf(message));
    const edited = makeEdited(ctx, thread.id, message, masked);
    return takeUp(ctx, getThread(ctx, thread.id), edited);
  });
  ctx.wake();
  return { ...sent, route: 'named' };
}

/**
 * The newest answer stays until there is another. An earlier one is left at once, with all that followed it, and a
 * blank holds its place, so that it can be stepped back to even if the model fails.
 */
export function answerAgain(ctx: Context, threadId: string, answerId: string): void {
  const { message, thread } = getInLine(ctx, answerId);
  const answer = findAnswer(ctx, answerId);
  if (!answer || thread.id !== threadId)
    throw new ReverieError('invalid-input', 'That is not an answer which Reverie gave in this conversation.');
  const from = positionOf(message);
  if (!isUnfinished(thread) && messagesAfter(ctx, THE_USER, threadId, 1, from).length === 0) {
    retry(ctx, thread);
    return;
  }
  const askedIds = findBlocks(ctx, THE_USER, answer.askedIds).flatMap(({ id, position }) =>
    position === null ? [] : id,
  );
  if (askedIds.length === 0) throw new ReverieError('invalid-input', 'There is no message to answer.');
  if (isAtWork(ctx, thread)) throw stillAtWork(thread);
  leaveFrom(ctx, thread, from, answer.forkIds);
  const held = { ...nothingGathered(askedIds), forkIds: answer.forkIds };
  putInPlace(ctx, threadId, storeAnswer(ctx, thread, held, { ending: 'interrupted', madeBy: null }), from);
  for (const id of askedIds) awaitAnswer(ctx, id);
  resume(ctx, getThread(ctx, threadId));
}
