import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Thread } from '#shared/thread.ts';
import { HOUR, type Instant, MINUTE } from '#shared/time.ts';
import {
  BOOKKEEPING,
  conversationsBehind,
  endOf,
  findThread,
  openJobsNamed,
  type Pending,
  progressOf,
} from '../data/index.ts';
import type { Context, Outcome, Run } from '../kernel/index.ts';
import { isKeptFrom, overBudget, readingIn } from '../models/index.ts';
import { captureOf, findJob, isResting, isUnfinished, type JobRequest, queueJob } from '../threads/index.ts';
import { consolidate, hasModel } from './consolidate.ts';
import { coreCandidates, worthDistilling } from './core/candidates.ts';
import { mergeStep } from './episodes/merge.ts';
import { growTree } from './episodes/tree.ts';
import { extractFromThread } from './knowledge/extract.ts';

const QUIET_MS = 5 * MINUTE;
/** A conversation that never pauses is consolidated each time it gets this far ahead. */
const FAR_BEHIND = 60;
/** So that thousands of imported conversations never fill the queue, nor stand in front of a live one. */
const MOST_QUEUED = { live: 20, imported: 10 } as const;
const MESSAGES_PER_GROWTH = 500;

export const CONVERSATION_JOB = 'consolidate';
export const CORE_JOB = { job: 'distil', title: 'Distilling core memory' } satisfies JobRequest;

export const JOBS = [CONVERSATION_JOB, CORE_JOB.job];

/** The conversations with work left, oldest first. */
export function backlog(ctx: Context): Pending[] {
  return conversationsBehind(ctx, BOOKKEEPING, {
    ...readingIn(ctx, 'consolidation'),
    capture: ctx.settings.get().capture,
  }).filter(({ threadId, behind }) => behind > 0 || !isKeptFrom(ctx, 'consolidation', threadId));
}

export function jobFor(threadId: string): JobRequest {
  return { job: CONVERSATION_JOB, subjectId: threadId, title: 'Consolidating a conversation' };
}

/** This feature's jobs that are under way, or have failed. */
function openJobs(ctx: Context): Thread[] {
  return openJobsNamed(ctx, JOBS);
}

function isRipe({ closedAt, updatedAt, behind, importId }: Pending, now: Instant): boolean {
  // By distance, so that a message dated in the future does not hold its conversation back until then.
  return closedAt !== null || importId !== null || behind >= FAR_BEHIND || Math.abs(now - updatedAt) >= QUIET_MS;
}

function canQueue(ctx: Context, threadId: string): boolean {
  const job = findJob(ctx, CONVERSATION_JOB, threadId);
  return !job || !(isUnfinished(job) || isResting(ctx, job));
}

/** Queues the next few conversations that have ended or gone quiet. */
export function queueRipe(ctx: Context): void {
  if (overBudget(ctx, 'consolidation')) return;
  const now = ctx.clock.now();
  const jobs = openJobs(ctx);
  const queued = jobs.filter(isUnfinished).length;
  // A model that always fails gets a few imported conversations an hour, not thousands.
  const failing = jobs.filter((job) => job.state === 'failed' && Math.abs(now - job.updatedAt) < HOUR).length;
  const ripe = backlog(ctx).filter((pending) => pending.wanted && isRipe(pending, now));
  const next = (imported: boolean, room: number): Pending[] =>
    ripe
      .values()
      .filter(({ importId, threadId }) => (importId !== null) === imported && canQueue(ctx, threadId))
      .take(Math.max(0, room))
      .toArray();
  for (const { threadId } of [
    ...next(false, MOST_QUEUED.live - queued),
    ...next(true, MOST_QUEUED.imported - queued - failing),
  ])
    queueJob(ctx, jobFor(threadId));
}

/** For a conversation that has outgrown the model's window, and cannot wait to go quiet. */
export function requestEpisodes(ctx: Context, threadId: string): void {
  const thread = findThread(ctx, threadId);
  if (thread?.kind === 'conversation' && !thread.incognito && canQueue(ctx, threadId)) queueJob(ctx, jobFor(threadId));
}

export function mayDistil(ctx: Context): boolean {
  return hasModel(ctx) && ctx.settings.get().capture !== 'manual';
}

export function queueDistilling(ctx: Context): void {
  if (mayDistil(ctx) && !overBudget(ctx, 'consolidation') && worthDistilling(coreCandidates(ctx)))
    queueJob(ctx, CORE_JOB);
}

/** Episodes first, then knowledge. Every step is committed, so it goes on from wherever it was stopped. */
export async function consolidateConversation(ctx: Context, run: Run): Promise<Outcome> {
  const threadId = run.thread.subjectId ?? '';
  const treeEnd = (): number => progressOf(ctx, threadId).treeEnd;
  while (treeEnd() < endOf(ctx, threadId)) {
    run.commit(() => growTree(ctx, threadId, Math.min(treeEnd() + MESSAGES_PER_GROWTH, endOf(ctx, threadId))));
    await nextTurn();
  }
  while (hasModel(ctx) && !isKeptFrom(ctx, 'consolidation', threadId)) {
    const thread = findThread(ctx, threadId);
    const step = thread && mergeStep(ctx, thread);
    if (!step) break;
    await consolidate(ctx, run, step);
  }
  if (captureOf(ctx, findThread(ctx, threadId)) !== 'manual') await extractFromThread(ctx, run, threadId, 'background');

  // The last in the queue refills it, so that a backlog does not wait a minute for every few conversations.
  const last = !openJobs(ctx).some((job) => job.id !== run.thread.id && isUnfinished(job) && job.failure === null);
  if (last && ctx.process.lifetime === 'long') queueRipe(ctx);
  return 'done';
}
