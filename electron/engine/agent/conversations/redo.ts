import type { Sent } from '#shared/api/chat.ts';
import { type ErrorCode, ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import {
  awaitAnswer,
  BOOKKEEPING,
  deleteBlock,
  deleteThread,
  dropTurn,
  findAnswer,
  findBlocks,
  getBlock,
  getThread,
  isBuiltOn,
  lastMessageBy,
  messagesAfter,
  messagesBefore,
  pendingFromSource,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { withdraw } from '../../review/index.ts';
import { isUnfinished } from '../../threads/index.ts';
import { loadTurn, unansweredIds } from '../turn.ts';
import { callOff, restartTurn } from './interrupt.ts';
import { getConversation, post, resume } from './send.ts';

/** The same request would only fail in the same way. */
const START_OVER: readonly ErrorCode[] = ['request-refused', 'prompt-too-long', 'bad-reply'];

/** What the reply answered is unanswered again. A reply that an episode already covers stays. */
function takeBack(ctx: Context, reply: Block): void {
  for (const asked of findBlocks(ctx, THE_USER, findAnswer(ctx, reply.id)?.askedIds ?? [])) awaitAnswer(ctx, asked.id);
  if (!isBuiltOn(ctx, BOOKKEEPING, reply.id)) deleteBlock(ctx, reply.id);
}

function askAgain(ctx: Context, threadId: string): void {
  const [last] = messagesBefore(ctx, THE_USER, threadId, 1);
  const asked = lastMessageBy(ctx, THE_USER, threadId, 'user');
  if (last && findAnswer(ctx, last.id)) takeBack(ctx, last);
  else if (asked) awaitAnswer(ctx, asked.id);
  else throw new ReverieError('invalid-input', 'There is no message to answer yet.');
}

/** After a passing failure the turn goes on where it was. Otherwise the last reply gives way to a new one. */
export function retry(ctx: Context, threadId: string): void {
  ctx.store.transaction(() => {
    const thread = getConversation(ctx, threadId);
    if (isUnfinished(thread)) return;
    // One that has done nothing yet loses nothing by starting over, with today's model and memory.
    if (loadTurn(ctx, threadId)?.modelCalls === 0 || START_OVER.some((code) => code === thread.failure?.code))
      dropTurn(ctx, threadId);
    if (unansweredIds(ctx, threadId).length === 0) askAgain(ctx, threadId);
    resume(ctx, thread);
  });
}

/** Takes a message out of its conversation with all that it set off, and leaves what earlier messages did. */
function takeOut(ctx: Context, threadId: string, message: Block): void {
  const replies = messagesAfter(ctx, THE_USER, threadId, -1, message.position ?? 0).filter(({ id }) =>
    findAnswer(ctx, id)?.askedIds.includes(message.id),
  );
  const turn = loadTurn(ctx, threadId);
  const inProgress = turn?.askedIds.includes(message.id) ? turn : undefined;
  for (const work of [inProgress, ...replies.map(({ id }) => findAnswer(ctx, id))])
    for (const forkId of work?.forkIds ?? []) callOff(ctx, forkId);
  for (const id of pendingFromSource(ctx, BOOKKEEPING, message.id)) withdraw(ctx, id);
  for (const reply of replies) takeBack(ctx, reply);
  deleteBlock(ctx, message.id);
  if (inProgress || !turn) restartTurn(ctx, threadId);
  if (!lastMessageBy(ctx, THE_USER, threadId, 'user') && message.position === 0) deleteThread(ctx, threadId);
  else if (unansweredIds(ctx, threadId).length > 0 || getThread(ctx, threadId).state === 'failed')
    resume(ctx, getThread(ctx, threadId));
}

/** Moves a routed message to another conversation, and answers it there. */
export function reroute(ctx: Context, messageId: string, toId: string): Sent {
  return ctx.store.transaction(() => {
    const message = getBlock(ctx, THE_USER, messageId);
    const from = getConversation(ctx, message.threadId ?? '');
    if (toId === from.id) return { threadId: from.id, messageId, route: 'named' };
    if (
      from.incognito ||
      lastMessageBy(ctx, THE_USER, from.id, 'user')?.id !== messageId ||
      isBuiltOn(ctx, BOOKKEEPING, message.id)
    ) {
      throw new ReverieError(
        'conflict',
        'The conversation has moved on since that message, so it can no longer be moved.',
      );
    }
    takeOut(ctx, from.id, message);
    return { ...post(ctx, toId, message.text, undefined), route: 'named' };
  });
}
