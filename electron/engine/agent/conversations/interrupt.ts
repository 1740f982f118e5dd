import type { Thread } from '#shared/thread.ts';
import { dropTurn, familyOf, getThread, markAnswered } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { cancelThread, isUnfinished, moveThread, wakeThread } from '../../threads/index.ts';
import { takeReport, unreportedForks } from '../forks/news.ts';
import { endStream, replyShown } from '../stream.ts';
import { loadTurn, nothingGathered, storeAnswer, unansweredIds } from '../turn.ts';
import { getConversation } from './send.ts';

/** The user stopped it, so its parent needs no report. */
export function callOff(ctx: Context, forkId: string): void {
  cancelThread(ctx, forkId);
  takeReport(ctx, getThread(ctx, forkId));
}

/** Ends the reply and keeps what was written. Forks that it was waiting for are cancelled; the others go on. */
export function stop(ctx: Context, threadId: string): void {
  ctx.store.transaction(() => {
    const thread = getConversation(ctx, threadId);
    if (!isUnfinished(thread)) return;
    for (const fork of unreportedForks(ctx, threadId)) if (fork.callId !== null) callOff(ctx, fork.id);
    const turn = loadTurn(ctx, threadId) ?? nothingGathered(unansweredIds(ctx, threadId));
    const madeBy = ctx.models.languageModel()?.describe('chat').model ?? null;
    storeAnswer(ctx, thread, { ...turn, text: replyShown(ctx, threadId) ?? turn.text }, { ending: 'stopped', madeBy });
    moveThread(ctx, threadId, 'done');
    const news = unreportedForks(ctx, threadId).some((fork) => !isUnfinished(fork));
    if (news || unansweredIds(ctx, threadId).length > 0) wakeThread(ctx, threadId);
  });
  endStream(ctx, threadId);
}

/** Cancels a thread and its forks, and leaves none of them anything to resume. */
export function cancel(ctx: Context, threadId: string): Thread {
  return ctx.store.transaction(() => {
    cancelThread(ctx, threadId);
    for (const { id } of familyOf(ctx, threadId)) {
      dropTurn(ctx, id);
      markAnswered(ctx, unansweredIds(ctx, id));
    }
    return getThread(ctx, threadId);
  });
}

/** The reply in the making starts again from the store, as it must when something that it was given has gone. */
export function restartTurn(ctx: Context, threadId: string): void {
  dropTurn(ctx, threadId);
  endStream(ctx, threadId);
  const { state } = getThread(ctx, threadId);
  if (state === 'running' || state === 'waiting') moveThread(ctx, threadId, 'queued');
}
