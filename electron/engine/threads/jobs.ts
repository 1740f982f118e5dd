import { fromFailure, ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { DAY } from '#shared/time.ts';
import { familyOf, findJobThread, getThread, jobsSetBack, unholdFor } from '../data/index.ts';
import { type Context, perEngine } from '../kernel/index.ts';
import { answeredSince, withinBudget } from '../models/index.ts';
import { createThread, isUnfinished, wakeThread } from './lifecycle.ts';
import { isPause } from './plan.ts';

export interface JobRequest {
  job: string;
  /** The id of what it works on. There is one thread for each job and subject, however often it is asked for. */
  subjectId?: string;
  /** Shown in the Threads view. It must not copy remembered text. */
  title: string;
}

const CANCELLED_REST_MS = DAY;

export function findJob(ctx: Context, job: string, subjectId = ''): Thread | undefined {
  return findJobThread(ctx, job, subjectId);
}

function threadFor(ctx: Context, { job, subjectId = '', title }: JobRequest): Thread {
  return findJob(ctx, job, subjectId) ?? createThread(ctx, { kind: 'job', origin: 'agent', job, subjectId, title });
}

/** One that has failed waits for the user; one that was cancelled rests for a day. */
export function isResting(ctx: Context, { state, updatedAt }: Thread): boolean {
  return state === 'failed' || (state === 'cancelled' && Math.abs(ctx.clock.now() - updatedAt) < CANCELLED_REST_MS);
}

/** For a long-lived host to run, unless it is resting. */
export function queueJob(ctx: Context, request: JobRequest): Thread {
  return ctx.store.transaction(() => {
    const thread = threadFor(ctx, request);
    if (!isResting(ctx, thread)) wakeThread(ctx, thread.id, 'anywhere');
    return getThread(ctx, thread.id);
  });
}

/** Lets paused jobs go on as soon as their cause may have passed, without sitting out their wait. */
export function resumePaused(ctx: Context, settingsChanged: boolean): void {
  for (const { id, code, ticket } of jobsSetBack(ctx)) {
    const mended = (): boolean => (code === 'over-budget' ? withinBudget(ctx) : answeredSince(ctx, ticket));
    if (isPause(code) && (settingsChanged || mended()))
      ctx.store.transaction(() => {
        wakeThread(ctx, id, 'anywhere');
        unholdFor(ctx, null, id);
      });
  }
}

/** Queues a thread in this host, whatever held it back. */
export function hurryThread(ctx: Context, id: string): Thread {
  return ctx.store.transaction(() => {
    wakeThread(ctx, id);
    unholdFor(ctx, ctx.hostId, id);
    return getThread(ctx, id);
  });
}

/** Starts a job that the user asked for, without waiting for it. */
export function startJob(ctx: Context, request: JobRequest): Thread {
  return ctx.store.transaction(() => hurryThread(ctx, threadFor(ctx, request).id));
}

/** Starts a job and waits. Its first failure is thrown, though the job is still tried again later. */
export async function runJob(ctx: Context, request: JobRequest, signal?: AbortSignal): Promise<void> {
  const { id } = startJob(ctx, request);
  const { state, failure } = await waitUntil(ctx, signal, id, () => {
    const thread = getThread(ctx, id);
    return isUnfinished(thread) && !thread.failure ? undefined : thread;
  });
  if (failure) throw fromFailure(failure);
  if (state === 'cancelled') throw new ReverieError('cancelled', `"${request.title}" was cancelled.`);
}

const waits = perEngine(() => new Set<{ threadId: string }>());

/** The threads that a call in this host is waiting for, with their forks. */
export function awaitedThreads(ctx: Context): string[] {
  return [...waits(ctx)].flatMap(({ threadId }) => familyOf(ctx, threadId).map(({ id }) => id));
}

function nextChange(ctx: Context, signal: AbortSignal | undefined): Promise<unknown> {
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const unsubscribe = ctx.subscribe((event) => {
    if (event.type === 'changed') resolve(event);
  });
  signal?.addEventListener('abort', resolve);
  return promise.finally(() => {
    signal?.removeEventListener('abort', resolve);
    unsubscribe();
  });
}

/**
 * Waits on a thread: looks again after each change to the store, by any process, until `look` finds something.
 * Meanwhile this host, however short-lived, runs the thread and its forks whenever no other host has them.
 */
export async function waitUntil<Found>(
  ctx: Context,
  signal: AbortSignal | undefined,
  threadId: string,
  look: () => Found | undefined,
): Promise<Found> {
  const wait = { threadId };
  waits(ctx).add(wait);
  try {
    for (;;) {
      await ctx.writable();
      if (signal?.aborted) throw new ReverieError('cancelled', 'Cancelled.');
      const found = look();
      if (found !== undefined) return found;
      await nextChange(ctx, signal);
    }
  } finally {
    waits(ctx).delete(wait);
  }
}
