import { DAY, SECOND } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { moveThread } from './lifecycle.ts';

const HEARTBEAT_MS = 10 * SECOND;
/** A host that has been silent for this long has hung or slept, and loses its threads. */
export const LEASE_MS = 60 * SECOND;

/** After this long, a process that has its pid is taken to be another. */
const GONE_MS = 7 * DAY;

export function heartbeat(ctx: Context): void {
  const now = ctx.clock.now();
  const seenAt = ctx.store.number('SELECT seenAt FROM host WHERE id = ?', ctx.hostId);
  if (Math.abs(now - seenAt) < HEARTBEAT_MS) return;
  // Not through the store, so that it is not announced as a change.
  ctx.store.db.prepare('INSERT OR REPLACE INTO host VALUES (?, ?, ?)').run(ctx.hostId, ctx.process.pid, now);
}

/** Lets any host take up what this one held. */
function releaseThreads(ctx: Context, hostId: string): void {
  ctx.store.transaction(() => {
    for (const id of ctx.store.column<string>(`SELECT id FROM thread WHERE state = 'running' AND hostId = ?`, hostId))
      moveThread(ctx, id, 'suspended');
    ctx.store.run(`UPDATE thread SET hostId = NULL WHERE state IN ('queued', 'suspended') AND hostId = ?`, hostId);
  });
}

export function releaseHost(ctx: Context, hostId: string): void {
  releaseThreads(ctx, hostId);
  ctx.store.run('DELETE FROM host WHERE id = ?', hostId);
}

export function releaseLostHosts(ctx: Context): void {
  const others = ctx.store.all<{ id: string; pid: number; seenAt: number }>(
    'SELECT * FROM host WHERE id != ?',
    ctx.hostId,
  );
  const silentMs = ({ seenAt }: { seenAt: number }): number => ctx.clock.now() - seenAt;
  for (const host of others) if (!ctx.process.isAlive(host.pid) || silentMs(host) > GONE_MS) releaseHost(ctx, host.id);
  const leased = new Set(others.filter((host) => silentMs(host) <= LEASE_MS).map(({ id }) => id));
  const holders = ctx.store.column<string>(
    `SELECT DISTINCT hostId FROM thread WHERE state IN ('queued', 'running', 'suspended') AND hostId != ?`,
    ctx.hostId,
  );
  for (const id of holders) if (!leased.has(id)) releaseThreads(ctx, id);
}
