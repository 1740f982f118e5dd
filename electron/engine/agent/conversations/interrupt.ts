import type { Sent } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import type { Context } from '../../kernel/index.ts';
import { getBlock, messagesBetween, selectBlocks } from '../../memory/index.ts';
import { selectProposals, withdraw } from '../../review/index.ts';
import {
  cancelThread,
  childrenOf,
  familyOf,
  getThread,
  isUnfinished,
  moveThread,
  wakeThread,
} from '../../threads/index.ts';
import { storeAnswer } from '../answers.ts';
import { takeReport, unreportedForks } from '../forks/reports.ts';
import { awaitAnswer, markAnswered, unansweredIn } from '../inbox.ts';
import { endStream, replyShown } from '../stream.ts';
import { dropTurn, loadTurn, nothingGathered } from '../turn.ts';
import { getConversation, NEW, post, resume } from './send.ts';

/** The user stopped it, so its parent needs no report. */
function callOff(ctx: Context, forkId: string): void {
  cancelThread(ctx, forkId);
  takeReport(ctx, getThread(ctx, forkId));
}

/** Ends the reply and keeps what was written. Forks that it was waiting for are cancelled; the others go on. */
export function stop(ctx: Context, threadId: string): void {
  ctx.store.transaction(() => {
    const thread = getConversation(ctx, threadId);
    if (!isUnfinished(thread)) return;
    for (const fork of unreportedForks(ctx, threadId)) if (fork.callId !== null) callOff(ctx, fork.id);
    const askedIds = unansweredIn(ctx, threadId).map((message) => message.id);
    const turn = loadTurn(ctx, threadId) ?? nothingGathered(askedIds);
    const madeBy = ctx.models.languageModel()?.describe('chat').model ?? null;
    storeAnswer(
      ctx,
      thread,
      { ...turn, askedIds, text: replyShown(ctx, threadId) ?? turn.text },
      { ending: 'stopped', madeBy },
    );
    moveThread(ctx, threadId, 'done');
    if (unreportedForks(ctx, threadId).some((fork) => !isUnfinished(fork))) wakeThread(ctx, threadId);
  });
  endStream(ctx, threadId);
}

/** Cancels a thread and its forks, and leaves none of them anything to resume. */
export function cancel(ctx: Context, threadId: string): Thread {
  return ctx.store.transaction(() => {
    cancelThread(ctx, threadId);
    for (const { id } of familyOf(ctx, threadId)) {
      dropTurn(ctx, id);
      markAnswered(
        ctx,
        unansweredIn(ctx, id).map((message) => message.id),
      );
    }
    return getThread(ctx, threadId);
  });
}

function isBuiltOn(ctx: Context, { id }: Block): boolean {
  return (
    ctx.store.number(
      `SELECT count(*) FROM source JOIN memory_block ON id = blockId WHERE sourceId = ? AND type != 'retry'`,
      id,
    ) > 0
  );
}

function discard(ctx: Context, messages: readonly Block[]): void {
  for (const { id } of messages) ctx.store.run('DELETE FROM memory_block WHERE id = ?', id);
}

function lastPrompt(ctx: Context, threadId: string, roles: string): Block | undefined {
  return selectBlocks(
    ctx,
    `threadId = ? AND level = 'message' AND role IN (${roles}) ORDER BY position DESC LIMIT 1`,
    threadId,
  )[0];
}

/** After a failure the turn goes on where it was. Otherwise the last reply gives way to a new one. */
export function retry(ctx: Context, threadId: string): void {
  ctx.store.transaction(() => {
    const thread = getConversation(ctx, threadId);
    if (isUnfinished(thread)) return;
    if (unansweredIn(ctx, threadId).length === 0) {
      const asked = lastPrompt(ctx, threadId, `'user', 'system'`);
      if (!asked) throw new ReverieError('invalid-input', 'There is no message to answer yet.');
      const replies = messagesBetween(ctx, threadId, (asked.position ?? 0) + 1);
      discard(
        ctx,
        replies.filter((reply) => reply.origin === 'chat' && !isBuiltOn(ctx, reply)),
      );
      awaitAnswer(ctx, asked);
    }
    resume(ctx, thread);
  });
}

/** Takes a message, and all that it set off, out of the conversation that it was routed to, and sends it to another. */
export function reroute(ctx: Context, messageId: string, toId: string): Sent {
  return ctx.store.transaction(() => {
    const message = getBlock(ctx, messageId);
    const from = getConversation(ctx, message.threadId ?? '');
    const moved = messagesBetween(ctx, from.id, message.position ?? 0);
    if (
      from.incognito ||
      lastPrompt(ctx, from.id, `'user'`)?.id !== messageId ||
      moved.some((block) => isBuiltOn(ctx, block))
    ) {
      throw new ReverieError(
        'conflict',
        'The conversation has moved on since that message, so it can no longer be moved.',
      );
    }
    if (toId === from.id) return { threadId: from.id, messageId, route: 'named' };
    for (const fork of childrenOf(ctx, from.id)) if (fork.createdAt >= message.createdAt) callOff(ctx, fork.id);
    for (const { id } of selectProposals(
      ctx,
      `state = 'pending' AND id IN (SELECT proposalId FROM proposal_source WHERE blockId = ?)`,
      messageId,
    ))
      withdraw(ctx, id);
    dropTurn(ctx, from.id);
    endStream(ctx, from.id);
    if (isUnfinished(getThread(ctx, from.id)) || from.state === 'failed') moveThread(ctx, from.id, 'done');
    discard(ctx, moved);
    if (message.position === 0) ctx.store.run('DELETE FROM thread WHERE id = ?', from.id);
    return { ...post(ctx, toId, message.text, toId === NEW ? (from.scope ?? undefined) : undefined), route: 'named' };
  });
}

/** For forgetting: a reply in the making holds copies of what it was given, so it starts again from the store. */
export function restartTurn(ctx: Context, threadId: string): void {
  dropTurn(ctx, threadId);
  endStream(ctx, threadId);
  const { state } = getThread(ctx, threadId);
  if (state === 'running' || state === 'waiting') moveThread(ctx, threadId, 'queued');
}
