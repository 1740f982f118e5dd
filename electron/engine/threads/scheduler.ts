import { ReverieError, toFailure } from '#shared/errors.ts';
import type { Context, Job, Outcome, Run, Runner } from '../kernel/index.ts';
import { explainStoreError } from '../store/index.ts';
import { heartbeat, releaseHost, releaseLostHosts } from './hosts.ts';
import { moveThread } from './lifecycle.ts';
import { getThread } from './rows.ts';
import { setback } from './setback.ts';
import { type Claim, claimSlots, stillHolds } from './slots.ts';

export interface Runners {
  /** Runs conversations and forks. */
  agent: Runner;
  jobs: Record<string, Job>;
}

export interface Scheduler {
  /** Stops the runs that have lost their thread, and starts those that can have a slot. */
  step(): void;
  /** Renews this host's lease, takes over from hosts that are gone, and steps. */
  tick(): void;
  /** Resolves when some run of this host ends; null if there is none. */
  nextEnd(): Promise<void> | null;
  /** Suspends this host's threads, for the next host to resume. */
  stop(): Promise<void>;
}

interface Live extends Claim {
  abort: AbortController;
  ended: Promise<void>;
}

function conclude(ctx: Context, threadId: string, outcome: Outcome): void {
  const woken = ctx.store.number('SELECT woken FROM thread WHERE id = ?', threadId) === 1;
  if (typeof outcome === 'object') moveThread(ctx, threadId, 'queued', outcome);
  else moveThread(ctx, threadId, woken ? 'queued' : outcome, { attempts: 0 });
}

async function execute(ctx: Context, runners: Runners, claim: Claim, signal: AbortSignal): Promise<void> {
  const thread = getThread(ctx, claim.threadId);
  const commit: Run['commit'] = (write) =>
    ctx.store.transaction(() => {
      if (!stillHolds(ctx, claim)) throw new ReverieError('cancelled', 'The thread was stopped.');
      return write();
    });
  try {
    const runner = (thread.job === null ? undefined : runners.jobs[thread.job]?.run) ?? runners.agent;
    const outcome = await runner(ctx, { thread, signal, commit });
    commit(() => conclude(ctx, thread.id, outcome));
  } catch (error) {
    // Whoever took the thread away has already said what became of it.
    if (!stillHolds(ctx, claim)) return;
    const failure = toFailure(explainStoreError(error, ctx.dataFolder.storeFile));
    ctx.log('thread-failed', { threadId: thread.id, job: thread.job, code: failure.code });
    const { to, ...details } = setback(thread, failure, ctx.clock.now());
    commit(() => moveThread(ctx, thread.id, to, details));
  }
}

export function createScheduler(ctx: Context, runners: Runners, onError: (error: unknown) => void): Scheduler {
  const live = new Set<Live>();
  let stopped = false;

  function start(claim: Claim): void {
    const abort = new AbortController();
    const run: Live = {
      ...claim,
      abort,
      ended: execute(ctx, runners, claim, abort.signal)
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
    const held = ctx.store.all<Claim>(
      `SELECT id AS threadId, runId FROM thread WHERE state = 'running' AND hostId = ?`,
      ctx.hostId,
    );
    const liveIds = new Set(Array.from(live, (run) => run.runId));
    for (const { threadId, runId } of held) if (!liveIds.has(runId)) moveThread(ctx, threadId, 'suspended');
  }

  function step(): void {
    if (stopped) return;
    const claims = claimSlots(ctx, runners.jobs);
    abortLostRuns();
    claims.forEach(start);
  }

  return {
    step,
    tick() {
      if (stopped) return;
      if (ctx.process.lifetime === 'long' || live.size > 0) heartbeat(ctx);
      releaseLostHosts(ctx);
      suspendOrphans();
      step();
    },
    nextEnd: () => (live.size > 0 ? Promise.race(Array.from(live, (run) => run.ended)) : null),
    async stop() {
      stopped = true;
      try {
        if (ctx.store.number('SELECT count(*) FROM host WHERE id = ?', ctx.hostId) > 0) releaseHost(ctx, ctx.hostId);
      } finally {
        for (const run of live) run.abort.abort();
        await Promise.all(Array.from(live, (run) => run.ended));
      }
    },
  };
}
