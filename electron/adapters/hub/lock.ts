import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { systemCode } from '../system/index.ts';

const POLL_MS = 200;

/** Runs `work` in one process at a time. The lock is SQLite's: the system frees it when its holder dies, so none goes stale. */
export async function withFileLock<T>(
  path: string,
  { signal, onWait }: { signal?: AbortSignal; onWait: () => void },
  work: () => Promise<T>,
): Promise<T> {
  const lock = new Database(path, { timeout: 0 });
  try {
    while (!tryToTake(lock)) {
      onWait();
      await sleep(POLL_MS, undefined, { signal });
    }
    return await work();
  } finally {
    lock.close();
  }
}

function tryToTake(lock: Database.Database): boolean {
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (systemCode(error) === 'SQLITE_BUSY') return false;
    throw error;
  }
}
