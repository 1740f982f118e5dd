import Sqlite, { type Database } from 'better-sqlite3';
import type { BackupReason } from '#shared/api/upkeep.ts';
import type { Ports } from '../ports/index.ts';

export type Keeping = Pick<Ports, 'dataFolder' | 'clock' | 'settings'>;

/** Of each kind but the daily ones, whose number is a setting. */
const KEPT = 2;
const PAGES_PER_STEP = 256;

/** Rewrites every page. Secure deletion zeroes a row, but not the copies left by a page that once split under it. */
export function vacuum(db: Database): void {
  // The work is as large as the store, so it must not be held in memory.
  db.pragma('temp_store = FILE');
  try {
    db.exec('VACUUM');
  } finally {
    db.pragma('temp_store = MEMORY');
  }
}

/** Makes a copy one self-contained file, without the incognito conversations that were open. */
function finishCopy(file: string): void {
  const db = new Sqlite(file, { fileMustExist: true });
  try {
    db.pragma('journal_mode = DELETE');
    db.pragma('foreign_keys = ON');
    if (db.prepare('DELETE FROM thread WHERE incognito').run().changes > 0) vacuum(db);
  } finally {
    db.close();
  }
}

/** In steps, between which the engine goes on answering. */
export async function copyStore(db: Database, draft: string, signal: AbortSignal): Promise<void> {
  let pages = PAGES_PER_STEP;
  let left = Infinity;
  await db.backup(draft, {
    progress({ remainingPages }) {
      signal.throwIfAborted();
      // Another process's write starts the copy again, so the steps grow until it gets through.
      if (remainingPages >= left) pages *= 2;
      left = remainingPages;
      return pages;
    },
  });
  finishCopy(draft);
}

/** Makes a finished draft one of the backups, and only then lets the oldest of its kind go, unless it is spared. */
export function keepBackup(
  { dataFolder, clock, settings }: Keeping,
  draft: string,
  reason: BackupReason,
  spared: readonly string[] = [],
): string {
  const file = dataFolder.backupFile(reason, clock.now());
  dataFolder.publish(draft, file);
  const earlier = dataFolder.backups().filter((backup) => backup.reason === reason && backup.file !== file);
  const kept = reason === 'daily' ? settings.get().backupsKept : KEPT;
  for (const backup of earlier.slice(kept - 1)) if (!spared.includes(backup.file)) dataFolder.remove(backup.file);
  return file;
}

/** In one step, for when nothing may happen to the store until it is done. */
export function backUpNow(ports: Keeping, db: Database, reason: BackupReason, spared: readonly string[] = []): string {
  const draft = ports.dataFolder.draft();
  try {
    db.prepare('VACUUM INTO ?').run(draft);
    finishCopy(draft);
    return keepBackup(ports, draft, reason, spared);
  } finally {
    ports.dataFolder.remove(draft);
  }
}
