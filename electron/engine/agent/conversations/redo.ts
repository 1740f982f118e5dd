import type { Sent } from '#shared/api/chat.ts';
import { type ErrorCode, ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Context } from '../../kernel/index.ts';
import { findBlocks, getBlock, messagesAfter, messagesBefore, selectBlocks } from '../../memory/index.ts';
import { selectProposals, withdraw } from '../../review/index.ts';
import { getThread, isUnfinished } from '../../threads/index.ts';
import { findAnswer } from '../answers.ts';
import { awaitAnswer, unansweredIn } from '../inbox.ts';
import { dropTurn, loadTurn } from '../turn.ts';
import { callOff, restartTurn } from './interrupt.ts';
import { getConversation, post, resume } from './send.ts';

/** The same request would only fail in the same way. */
const START_OVER: readonly ErrorCode[] = ['request-refused', 'prompt-too-long', 'bad-reply'];

function isBuiltOn(ctx: Context, { id }: Block): boolean {
  return (
    ctx.store.number(
      `SELECT count(*) FROM source JOIN memory_block ON id = blockId WHERE sourceId = ? AND type != 'retry'`,
      id,
    ) > 0
  );
}

function discard(ctx: Context, { id }: Block): void {
  ctx.store.run('DELETE FROM memory_block WHERE id = ?', id);
}

/** What the reply answered is unanswered again. A reply that an episode already covers stays. */
function takeBack(ctx: Context, reply: Block): void {
  for (const asked of findBlocks(ctx, findAnswer(ctx, reply.id)?.askedIds ?? [])) awaitAnswer(ctx, asked);
  if (!isBuiltOn(ctx, reply)) discard(ctx, reply);
}

function lastFromUser(ctx: Context, threadId: string): Block | undefined {
  return selectBlocks(
    ctx,
    `threadId = ? AND level = 'message' AND role = 'user' ORDER BY position DESC LIMIT 1`,
    threadId,
  )[0];
}

function askAgain(ctx: Context, threadId: string): void {
  const [last] = messagesBefore(ctx, threadId, 1);
  const asked = lastFromUser(ctx, threadId);
  if (last && findAnswer(ctx, last.id)) takeBack(ctx, last);
  else if (asked) awaitAnswer(ctx, asked);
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
    if (unansweredIn(ctx, threadId).length === 0) askAgain(ctx, threadId);
    resume(ctx, thread);
  });
}

/** Takes a message out of its conversation with all that it set off, and leaves what earlier messages did. */
function takeOut(ctx: Context, threadId: string, message: Block): void {
  const replies = messagesAfter(ctx, threadId, -1, message.position ?? 0).filter(({ id }) =>
    findAnswer(ctx, id)?.askedIds.includes(message.id),
  );
  const turn = loadTurn(ctx, threadId);
  const inProgress = turn?.askedIds.includes(message.id) ? turn : undefined;
  for (const work of [inProgress, ...replies.map(({ id }) => findAnswer(ctx, id))])
    for (const forkId of work?.forkIds ?? []) callOff(ctx, forkId);
  const proposed = selectProposals(
    ctx,
    `state = 'pending' AND id IN (SELECT proposalId FROM proposal_source WHERE blockId = ?)`,
    message.id,
  );
  for (const { id } of proposed) withdraw(ctx, id);
  for (const reply of replies) takeBack(ctx, reply);
  discard(ctx, message);
  if (inProgress || !turn) restartTurn(ctx, threadId);
  if (!lastFromUser(ctx, threadId) && message.position === 0)
    ctx.store.run('DELETE FROM thread WHERE id = ?', threadId);
  else if (unansweredIn(ctx, threadId).length > 0 || getThread(ctx, threadId).state === 'failed')
    resume(ctx, getThread(ctx, threadId));
}

/** Moves a routed message to another conversation, and answers it there. */
export function reroute(ctx: Context, messageId: string, toId: string): Sent {
  return ctx.store.transaction(() => {
    const message = getBlock(ctx, messageId);
    const from = getConversation(ctx, message.threadId ?? '');
    if (toId === from.id) return { threadId: from.id, messageId, route: 'named' };
    if (from.incognito || lastFromUser(ctx, from.id)?.id !== messageId || isBuiltOn(ctx, message)) {
      throw new ReverieError(
        'conflict',
        'The conversation has moved on since that message, so it can no longer be moved.',
      );
    }
    takeOut(ctx, from.id, message);
    return { ...post(ctx, toId, message.text, undefined), route: 'named' };
  });
}
