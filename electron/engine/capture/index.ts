import type { Captured, captureMethods } from '#shared/api/capture.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import { extractFromThread } from '../consolidation/index.ts';
import { findThread, newestProposalSeq, pendingInThreadAfter, THE_USER } from '../data/index.ts';
import type { Context, Feature, Job } from '../kernel/index.ts';
import { captureOf, type JobRequest, queueJob, runJob, startJob } from '../threads/index.ts';
import { rememberMessage } from './remember-message.ts';

const CAPTURE_JOB = 'capture';

function capturesPerTurn(ctx: Context, threadId: string): boolean {
  const thread = findThread(ctx, threadId);
  if (thread?.kind !== 'conversation' || thread.incognito || !ctx.models.languageModel()) return false;
  return captureOf(ctx, thread) === 'per-turn';
}

function jobFor(threadId: string): JobRequest {
  return { job: CAPTURE_JOB, subjectId: threadId, title: 'Looking for things to remember' };
}

/** The reply never waits for it. A host that is about to exit only queues it, or it would pay for a call and drop it. */
export function afterTurn(ctx: Context, threadId: string): void {
  if (capturesPerTurn(ctx, threadId)) (ctx.process.lifetime === 'long' ? startJob : queueJob)(ctx, jobFor(threadId));
}

async function finishCapture(ctx: Context, threadId: string, signal: AbortSignal): Promise<Captured> {
  if (ctx.process.lifetime === 'long' || !capturesPerTurn(ctx, threadId)) return { proposalIds: [], failure: null };
  const newest = newestProposalSeq(ctx, THE_USER);
  try {
    await runJob(ctx, jobFor(threadId), signal);
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
    return { proposalIds: [], failure: toFailure(error) };
  }
  return { proposalIds: pendingInThreadAfter(ctx, THE_USER, threadId, newest), failure: null };
}

const captureJob: Job = {
  async run(ctx, run) {
    const threadId = run.thread.subjectId ?? '';
    // The mode may have changed, or the conversation gone, while this waited.
    if (capturesPerTurn(ctx, threadId)) await extractFromThread(ctx, run, threadId, 'per-turn');
    return 'done';
  },
};

export const captureFeature: Feature<typeof captureMethods> = {
  jobs: { [CAPTURE_JOB]: captureJob },
  handlers: {
    'capture.finish': (ctx, { threadId }, { signal }) => finishCapture(ctx, threadId, signal),
    'capture.rememberMessage': (ctx, { messageId }, { signal }) => rememberMessage(ctx, messageId, signal),
  },
};
