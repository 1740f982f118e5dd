import { SECOND } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { moveThread } from './lifecycle.ts';

const HEARTBEAT_MS = 10 * SECOND;
/** A host that has been silent for this long has hung or slept, and loses its threads. */
export const LEASE_MS = 60 * SECOND;

export function heartbeat(ctx: Context): void {
  const now = ctx.clock.now();
  const seenAt = ctx.store.number('SELECT seenAt FROM host WHERE id = ?', ctx.hostId);
  if (Math.abs(now - seenAt) < HEARTBEAT_MS) return;
  // Not through the store, so that it is not announced as a change.
  ctx.store.db.prepare('INSERT OR REPLACE INTO host VALUES (?, ?, ?)').run(ctx.hostId, ctx.process.pid, now);
}

/** Lets any host take up what this one held. */
export function releaseHost(ctx: Context, hostId: string): void {
  ctx.store.transaction(() => {
    for (const id of ctx.store.column<string>(`SELECT id FROM thread WHERE state = 'running' AND hostId = ?`, hostId)) {
      moveThread(ctx, id, 'suspended');
    }
    ctx.store.run(`UPDATE thread SET hostId = NULL WHERE state IN ('queued', 'suspended') AND hostId = ?`, hostId);
    ctx.store.run('DELETE FROM host WHERE id = ?', hostId);
  });
}

export function releaseLostHosts(ctx: Context): void {
  const holders = ctx.store.all<{ id: string; pid: number | null; seenAt: number | null }>(
    `SELECT holder.id, pid, seenAt
     FROM (SELECT hostId AS id FROM thread WHERE state IN ('queued', 'running', 'suspended') UNION SELECT id FROM host) AS holder
     LEFT JOIN host USING (id) WHERE holder.id != ?`,
    ctx.hostId,
  );
  for (const { id, pid, seenAt } of holders) {
    if (pid === null || seenAt === null || ctx.clock.now() - seenAt > LEASE_MS || !ctx.process.isAlive(pid))
      releaseHost(ctx, id);
  }
}
