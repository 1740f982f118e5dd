import type { Context, Job } from '../kernel/index.ts';
import { heartbeat } from './hosts.ts';
import { moveThread } from './lifecycle.ts';
import { type Contender, type Plan, plan } from './plan.ts';

export interface Claim {
  threadId: string;
  runId: number;
}

const CONTENDERS = 'SELECT id, priority, ticket, queuedAt, favoured, job FROM thread';

function readyThreads(ctx: Context, job: string | null, most: number): Contender[] {
  return ctx.store.all<Contender>(
    `${CONTENDERS} WHERE state IN ('queued', 'suspended') AND job IS @job AND coalesce(heldUntil, 0) <= @now
       AND (hostId = @host OR (hostId IS NULL AND @long)) ORDER BY ticket LIMIT @most`,
    { job, most, now: ctx.clock.now(), host: ctx.hostId, long: Number(ctx.process.lifetime === 'long') },
  );
}

function planNow(ctx: Context, jobs: Record<string, Job>): Plan {
  const running = ctx.store.all<Contender & { job: string | null }>(`${CONTENDERS} WHERE state = 'running'`);
  const readyJobs = Object.entries(jobs).flatMap(([name, { concurrency = 1 }]) => {
    const room = concurrency - running.filter((thread) => thread.job === name).length;
    return room > 0 ? readyThreads(ctx, name, room) : [];
  });
  return plan(running, [...readyThreads(ctx, null, -1), ...readyJobs], ctx.settings.get().maxThreads, ctx.clock.now());
}

/** Hands out the slots, and gives the runs that this host must now start. */
export function claimSlots(ctx: Context, jobs: Record<string, Job>): Claim[] {
  // Looking first keeps an idle host from ever taking the write lock.
  const { start, suspend } = planNow(ctx, jobs);
  if (start.length + suspend.length === 0) return [];
  return ctx.store.transaction(() => {
    heartbeat(ctx);
    const locked = planNow(ctx, jobs);
    for (const { id } of locked.suspend) moveThread(ctx, id, 'suspended');
    return locked.start.map(({ id, favoured }) => {
      moveThread(ctx, id, 'running');
      const runId = ctx.store.insert('thread_run', { threadId: id, startedAt: ctx.clock.now() });
      ctx.store.run(
        'UPDATE thread SET runId = ?, hostId = ?, favoured = ? WHERE id = ?',
        runId,
        ctx.hostId,
        favoured,
        id,
      );
      return { threadId: id, runId };
    });
  });
}

export function stillHolds(ctx: Context, { threadId, runId }: Claim): boolean {
  return ctx.store.number('SELECT runId FROM thread WHERE id = ?', threadId) === runId;
}
