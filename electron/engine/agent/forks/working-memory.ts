import type { WorkingEntry } from '#shared/api/threads.ts';
import { DAY } from '#shared/time.ts';
import type { Context } from '../../kernel/index.ts';
import { safeToStore } from '../../secrets/index.ts';

const LIFE_MS = DAY;

/** Newest first. */
export function workingMemory(ctx: Context): WorkingEntry[] {
  return ctx.store.all<WorkingEntry>(
    'SELECT * FROM working_memory WHERE expiresAt > ? ORDER BY expiresAt DESC, key LIMIT 200',
    ctx.clock.now(),
  );
}

export function readWorking(ctx: Context, key: string): string | undefined {
  return ctx.store.column<string>(
    'SELECT value FROM working_memory WHERE key = ? AND expiresAt > ?',
    key,
    ctx.clock.now(),
  )[0];
}

export function writeWorking(ctx: Context, threadId: string, key: string, value: string): void {
  ctx.store.run(
    'INSERT OR REPLACE INTO working_memory VALUES (?, ?, ?, ?)',
    safeToStore(key),
    safeToStore(value),
    threadId,
    ctx.clock.now() + LIFE_MS,
  );
}

export function clearExpired(ctx: Context): void {
  ctx.store.run('DELETE FROM working_memory WHERE expiresAt <= ?', ctx.clock.now());
}
