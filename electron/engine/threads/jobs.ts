import { fromFailure, ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { DAY } from '#shared/time.ts';
import { findJobThread, getThread, unholdFor } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { createThread, isUnfinished, wakeThread } from './lifecycle.ts';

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

/** For a long-lived host to run. One that has failed waits for the user; one that was cancelled rests for a day. */
export function queueJob(ctx: Context, request: JobRequest): Thread {
  return ctx.store.transaction(() => {
    const { id, state, updatedAt } = threadFor(ctx, request);
    const resting = state === 'failed' || (state === 'cancelled' && ctx.clock.now() - updatedAt < CANCELLED_REST_MS);
    if (!resting) wakeThread(ctx, id, 'anywhere');
    return getThread(ctx, id);
  });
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
  const { state, failure } = await waitUntil(ctx, signal, () => {
    const thread = getThread(ctx, id);
    return isUnfinished(thread) && !thread.failure ? undefined : thread;
  });
  if (failure) throw fromFailure(failure);
  if (state === 'cancelled') throw new ReverieError('cancelled', `"${request.title}" was cancelled.`);
}

/** Looks again after each change to the store, by any process, until `look` finds something. */
export async function waitUntil<Found>(
  ctx: Context,
  signal: AbortSignal | undefined,
  look: () => Found | undefined,
): Promise<Found> {
  for (;;) {
    await ctx.writable();
    if (signal?.aborted) throw new ReverieError('cancelled', 'Cancelled.');
    const found = look();
    if (found !== undefined) return found;
    const { promise, resolve } = Promise.withResolvers<unknown>();
    const unsubscribe = ctx.subscribe((event) => {
      if (event.type === 'changed') resolve(event);
    });
    signal?.addEventListener('abort', resolve);
    await promise;
    signal?.removeEventListener('abort', resolve);
    unsubscribe();
  }
}
