import { DAY, SECOND } from '#shared/time.ts';
import {
  deleteHost,
  disownThreads,
  grantLease,
  insertRun,
  type Lease,
  leasesOf,
  otherHosts,
  otherHostsWithThreads,
  readMark,
  readyThreads,
  runningThreads,
  writeMark,
} from '../data/index.ts';
import type { Chore, Context, Job } from '../kernel/index.ts';
import { awaitedThreads } from './jobs.ts';
import { heartbeat, moveThread } from './lifecycle.ts';
import { type Plan, plan } from './plan.ts';

/** A host that has been silent for this long has hung or slept, and loses its threads. */
export const LEASE_MS = 60 * SECOND;

/** After this long, a process that has its pid is taken to be another. */
const GONE_MS = 7 * DAY;

/** Lets any host take up what this one held. */
function releaseThreads(ctx: Context, hostId: string): void {
  ctx.store.transaction(() => {
    for (const { threadId } of leasesOf(ctx, hostId)) moveThread(ctx, threadId, 'suspended');
    disownThreads(ctx, hostId);
  });
}

export function releaseHost(ctx: Context, hostId: string): void {
  releaseThreads(ctx, hostId);
  deleteHost(ctx, hostId);
}

/** Unless the clock is `steady`, only a host's death counts, and not its silence. */
export function releaseLostHosts(ctx: Context, steady: boolean): void {
  const others = otherHosts(ctx, ctx.hostId);
  const silentMs = ({ seenAt }: { seenAt: number }): number => (steady ? Math.abs(ctx.clock.now() - seenAt) : 0);
  for (const host of others) if (!ctx.process.isAlive(host.pid) || silentMs(host) > GONE_MS) releaseHost(ctx, host.id);
  const leased = new Set(others.filter((host) => silentMs(host) <= LEASE_MS).map(({ id }) => id));
  for (const id of otherHostsWithThreads(ctx, ctx.hostId)) if (!leased.has(id)) releaseThreads(ctx, id);
}

function planNow(ctx: Context, jobs: Record<string, Job>): Plan {
  const running = runningThreads(ctx);
  const unowned = ctx.process.lifetime === 'long';
  const here = { now: ctx.clock.now(), hostId: ctx.hostId, unowned, awaited: unowned ? [] : awaitedThreads(ctx) };
  const readyJobs = Object.entries(jobs).flatMap(([job, { concurrency = 1 }]) => {
    const most = concurrency - running.filter((thread) => thread.job === job).length;
    return most > 0 ? readyThreads(ctx, { ...here, job, most }) : [];
  });
  const ready = [...readyThreads(ctx, { ...here, job: null, most: -1 }), ...readyJobs];
  return plan(running, ready, ctx.settings.get().maxThreads, here.now);
}

/** Hands out the slots, and gives the runs that this host must now start. */
export function claimSlots(ctx: Context, jobs: Record<string, Job>): Lease[] {
  // Looking first keeps an idle host from ever taking the write lock.
  const { start, suspend } = planNow(ctx, jobs);
  if (start.length + suspend.length === 0) return [];
  return ctx.store.transaction(() => {
    heartbeat(ctx);
    const locked = planNow(ctx, jobs);
    for (const { id } of locked.suspend) moveThread(ctx, id, 'suspended');
    return locked.start.map(({ id, favoured }) => {
      moveThread(ctx, id, 'running');
      const lease = { threadId: id, runId: insertRun(ctx, { threadId: id, startedAt: ctx.clock.now() }) };
      grantLease(ctx, { ...lease, hostId: ctx.hostId, favoured });
      return lease;
    });
  });
}

/** Its timer is a row, so of all the hosts that find a chore due, one runs it. */
export function runChoreIfDue(ctx: Context, name: string, chore: Chore): void {
  const mark = `chore:${name}`;
  // By distance, so that a clock which was set back does not stop the chore until it catches up.
  const due = (): boolean => Math.abs(ctx.clock.now() - readMark(ctx, mark)) >= chore.everyMs;
  if (!due()) return;
  const claimed = ctx.store.transaction(() => {
    if (!due()) return false;
    writeMark(ctx, mark, ctx.clock.now());
    return true;
  });
  if (claimed) chore.run(ctx);
}
