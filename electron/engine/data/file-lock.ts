import Sqlite from 'better-sqlite3';

/**
 * Gives the function that frees it, or null if another process has it. The lock is SQLite's, on a file that is no store:
 * the system frees it when its holder dies, so none goes stale.
 */
export function tryFileLock(path: string): (() => void) | null {
  const lock = new Sqlite(path, { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return () => void lock.close();
  } catch (error) {
    lock.close();
    if (error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY') return null;
    throw error;
  }
}
