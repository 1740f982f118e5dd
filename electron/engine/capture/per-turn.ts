import { extractFromThread } from '../consolidation/index.ts';
import type { Context, Job } from '../kernel/index.ts';
import { findThread, startJob } from '../threads/index.ts';

export const CAPTURE_JOB = 'capture';

function capturesPerTurn(ctx: Context, threadId: string): boolean {
  const thread = findThread(ctx, threadId);
  if (thread?.kind !== 'conversation' || thread.incognito || !ctx.models.languageModel()) return false;
  return (thread.capture ?? ctx.settings.get().capture) === 'per-turn';
}

/** Only starts a job, so that the reply never waits for it. */
export function afterTurn(ctx: Context, threadId: string): void {
  if (capturesPerTurn(ctx, threadId))
    startJob(ctx, { job: CAPTURE_JOB, subjectId: threadId, title: 'Looking for things to remember' });
}

export const captureJob: Job = {
  async run(ctx, run) {
    const threadId = run.thread.subjectId ?? '';
    // The mode may have changed, or the conversation gone, while this waited.
    if (capturesPerTurn(ctx, threadId)) await extractFromThread(ctx, run, threadId, 'per-turn');
    return 'done';
  },
};
