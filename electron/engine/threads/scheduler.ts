import { ReverieError, toFailure } from '#shared/errors.ts';
import { HOUR } from '#shared/time.ts';
import { explainStoreError, getThread, holdsLease, hostSeenAt, type Lease, leasesOf, wasWoken } from '../data/index.ts';
import { type Context, type Job, type Outcome, type Run, type Runner, StoreHeld } from '../kernel/index.ts';
import { watchCalls } from '../models/index.ts';
import { resumePaused } from './jobs.ts';
import { claimSlots, LEASE_MS, releaseHost, releaseLostHosts } from './leases.ts';
import { heartbeat, moveThread } from './lifecycle.ts';
import { setback } from './plan.ts';

export interface Runners {
  /** Runs conversations and forks. */
  agent: Runner;
  jobs: Record<string, Job>;
}

export interface Scheduler {
  /** Stops the runs that have lost their thread, and starts those that can have a slot. */
  step(): void;
  /** Times the model's silence, renews this host's lease, takes over from hosts that are gone, and steps. */
  tick(): void;
  /** Resolves when some run of this host ends; null if there is none. */
  nextEnd(): Promise<void> | null;
  /** Suspends this host's threads, for the next host to resume. */
  stop(): Promise<void>;
}

interface Live extends Lease {
  abort: AbortController;
  ended: Promise<void>;
}

/** Between two ticks, this is a clock that was set or a machine that slept, and every host seems silent. */
const JUMP_MS = HOUR;

function conclude(ctx: Context, threadId: string, outcome: Outcome): void {
  if (typeof outcome === 'object') moveThread(ctx, threadId, 'queued', outcome);
  else moveThread(ctx, threadId, wasWoken(ctx, threadId) ? 'queued' : outcome, { attempts: 0 });
}

function stillHolds(ctx: Context, { threadId, runId }: Lease): boolean {
  return holdsLease(ctx, threadId, runId);
}

async function execute(ctx: Context, runners: Runners, lease: Lease, signal: AbortSignal): Promise<void> {
  const thread = getThread(ctx, lease.threadId);
  const commit: Run['commit'] = (write) =>
    ctx.store.transaction(() => {
      if (!stillHolds(ctx, lease)) throw new ReverieError('cancelled', 'The thread was stopped.');
      return write();
    });
  try {
    const runner = (thread.job === null ? undefined : runners.jobs[thread.job]?.run) ?? runners.agent;
    const outcome = await runner(ctx, { thread, signal, commit });
    await ctx.writable();
    commit(() => conclude(ctx, thread.id, outcome));
  } catch (error) {
    await ctx.writable();
    // Whoever took the thread away has already said what became of it.
    if (!stillHolds(ctx, lease)) return;
    if (error instanceof StoreHeld) return execute(ctx, runners, lease, signal);
    const failure = toFailure(explainStoreError(error, ctx.dataFolder.storeFile));
    ctx.log('thread-failed', { threadId: thread.id, job: thread.job, code: failure.code });
    const { to, ...details } = setback(thread, failure, ctx.clock.now());
    commit(() => moveThread(ctx, thread.id, to, details));
  }
}

export function createScheduler(ctx: Context, runners: Runners, onError: (error: unknown) => void): Scheduler {
  const live = new Set<Live>();
  let stopped = false;
  let settings = ctx.settings.get();
  let tickedAt = ctx.clock.now();
  let jumpedAt = -Infinity;

  function start(lease: Lease): void {
    const abort = new AbortController();
    const run: Live = {
      ...lease,
      abort,
      ended: execute(ctx, runners, lease, abort.signal)
        .catch(onError)
        .finally(() => live.delete(run)),
    };
    live.add(run);
  }

  function abortLostRuns(): void {
    for (const run of live) if (!stillHolds(ctx, run)) run.abort.abort();
  }

  /** A run whose ending could not be written, on a full disk say, would otherwise hold its slot for good. */
  function suspendOrphans(): void {
    const liveIds = new Set(Array.from(live, (run) => run.runId));
    for (const { threadId, runId } of leasesOf(ctx, ctx.hostId))
      if (!liveIds.has(runId)) moveThread(ctx, threadId, 'suspended');
  }

  function step(): void {
    if (stopped) return;
    if (ctx.process.lifetime === 'long') resumePaused(ctx, settings !== ctx.settings.get());
    settings = ctx.settings.get();
    const leases = claimSlots(ctx, runners.jobs);
    abortLostRuns();
    leases.forEach(start);
  }

  return {
    step,
    tick() {
      if (stopped) return;
      const now = ctx.clock.now();
      const elapsedMs = now - tickedAt;
      tickedAt = now;
      if (Math.abs(elapsedMs) > JUMP_MS) jumpedAt = now;
      watchCalls(ctx, elapsedMs);
      // A short-lived host that has never had a thread writes nothing.
      if (ctx.process.lifetime === 'long' || live.size > 0 || hostSeenAt(ctx, ctx.hostId) !== null) heartbeat(ctx);
      releaseLostHosts(ctx, Math.abs(now - jumpedAt) >= LEASE_MS);
      suspendOrphans();
      step();
    },
    nextEnd: () => (live.size > 0 ? Promise.race(Array.from(live, (run) => run.ended)) : null),
    async stop() {
      stopped = true;
      try {
        if (hostSeenAt(ctx, ctx.hostId) !== null) releaseHost(ctx, ctx.hostId);
      } finally {
        for (const run of live) run.abort.abort();
        await Promise.all(Array.from(live, (run) => run.ended));
      }
    },
  };
}
