import type { ConsolidationStatus, Setback } from '#shared/api/consolidation.ts';
import type { Thread } from '#shared/thread.ts';
import { findThread, jobsInTrouble, openJobsNamed } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { overBudget } from '../models/index.ts';
import { hurryThread } from '../threads/index.ts';
import { backlog, CONVERSATION_JOB, JOBS } from './jobs.ts';

const SETBACKS_SHOWN = 10;

function setbackOf(ctx: Context, { id, job, subjectId, title, failure, heldUntil }: Thread): Setback[] {
  const subject = job === CONVERSATION_JOB ? findThread(ctx, subjectId ?? '') : { id: null, title };
  if (!subject || !failure || failure.code === 'over-budget') return [];
  return [{ jobId: id, threadId: subject.id, title: subject.title, failure, retryAt: heldUntil }];
}

/** Its setbacks are those of all background work: a dream, the wake review and the rest say here why they stopped. */
export function consolidationStatus(ctx: Context): ConsolidationStatus {
  const all = backlog(ctx);
  const setbacks = jobsInTrouble(ctx).flatMap((job) => setbackOf(ctx, job));
  const imports = Array.from(Map.groupBy(all, ({ importId }) => importId)).flatMap(([importId, left]) =>
    importId === null ? [] : [{ importId, conversations: left.length, choice: left[0]?.choice ?? null }],
  );
  return {
    pending: all.filter(({ wanted }) => wanted).length,
    running: openJobsNamed(ctx, JOBS).some(({ state }) => state === 'running'),
    pausedByBudget: overBudget(ctx, 'consolidation'),
    imports,
    setbackCount: setbacks.length,
    setbacks: setbacks.slice(0, SETBACKS_SHOWN),
  };
}

export function retrySetbacks(ctx: Context): null {
  ctx.store.transaction(() => {
    for (const job of jobsInTrouble(ctx).reverse()) hurryThread(ctx, job.id);
  });
  return null;
}
