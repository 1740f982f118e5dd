import type { Thread } from '#shared/thread.ts';
import { dropTurn, familyOf, getThread, markAnswered } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { modelOf } from '../../models/index.ts';
import { cancelThread, isUnfinished, moveThread, wakeThread } from '../../threads/index.ts';
import { keepCutShort, keepForks, storeAnswer } from '../answer.ts';
import { takeReport, unreportedForks } from '../forks/news.ts';
import { endStream } from '../stream.ts';
import { loadTurn, nothingGathered, unansweredIds } from '../turn.ts';
import { answerOf } from '../versions.ts';
import { getConversation } from './send.ts';

/** The user ends a turn. What it had shown, and the results that it had got, stay. */
export function stopTurn(ctx: Context, threadId: string): void {
  const turn = loadTurn(ctx, threadId);
  if (turn) keepCutShort(ctx, threadId, turn, 'stopped');
  dropTurn(ctx, threadId);
  endStream(ctx, threadId);
}

/** Cancels a thread and its forks, and leaves none of them anything to resume. */
export function cancel(ctx: Context, threadId: string): Thread {
  return ctx.store.transaction(() => {
    cancelThread(ctx, threadId);
    // Deepest first, since taking a fork's report drops its turn.
    for (const { id } of familyOf(ctx, threadId).toReversed()) {
      // The results that it was waiting for are kept in its reply, and must not come again as notifications.
      for (const fork of unreportedForks(ctx, id)) if (fork.callId !== null) takeReport(ctx, fork);
      stopTurn(ctx, id);
      markAnswered(ctx, unansweredIds(ctx, id));
    }
    return getThread(ctx, threadId);
  });
}

/** Ends the reply and keeps what was written. Forks that it was waiting for are cancelled; the others go on. */
export function stop(ctx: Context, threadId: string): void {
  ctx.store.transaction(() => {
    const thread = getConversation(ctx, threadId);
    if (!isUnfinished(thread)) return;
    for (const fork of unreportedForks(ctx, threadId))
      if (fork.callId !== null) takeReport(ctx, isUnfinished(fork) ? cancel(ctx, fork.id) : fork);
    const turn = loadTurn(ctx, threadId) ?? nothingGathered(unansweredIds(ctx, threadId));
    stopTurn(ctx, threadId);
    if (answerOf(ctx, threadId, turn.askedIds)) markAnswered(ctx, turn.askedIds);
    else
      storeAnswer(ctx, thread, turn, {
        ending: 'stopped',
        madeBy: modelOf(ctx, thread)?.model ?? null,
      });
    moveThread(ctx, threadId, 'done');
    const news = unreportedForks(ctx, threadId).some((fork) => !isUnfinished(fork));
    if (news || unansweredIds(ctx, threadId).length > 0) wakeThread(ctx, threadId);
  });
}

/**
 * The reply in the making starts again from the store, as it must when something that it was given has gone.
 * Its words go too, since they may repeat that. Its forks stay.
 */
export function restartTurn(ctx: Context, threadId: string): void {
  const turn = loadTurn(ctx, threadId);
  if (turn) keepForks(ctx, threadId, turn);
  dropTurn(ctx, threadId);
  endStream(ctx, threadId);
  const { state } = getThread(ctx, threadId);
  if (state === 'running' || state === 'waiting') moveThread(ctx, threadId, 'queued');
}
