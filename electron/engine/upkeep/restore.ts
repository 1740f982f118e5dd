import Sqlite, { type Database } from 'better-sqlite3';
import type { Contents, Restored } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { backUpNow, checkFormat, explainStoreError, type Keeping, notAStore, openDatabase } from '../store/index.ts';
import { reading, withDraft } from './copies.ts';
import { loadExport } from './export-format.ts';
import { contentsOf, damageIn, hasBrokenReferences, isEmpty, tablesOf } from './tables.ts';

async function copyBackup(file: string, draft: string): Promise<void> {
  await reading(file, async (db) => {
    if (checkFormat(db, file) === 0) throw notAStore(file);
    await db.backup(draft);
  });
}

function damagedSource(file: string, cause?: unknown): ReverieError {
  return new ReverieError('unreadable-file', `${file} is damaged, so nothing was restored. Use another copy.`, {
    cause,
  });
}

/** Turns a backup or an export into a sound store of today's format, without touching the real one. */
async function stage(dataFolder: DataFolder, file: string, draft: string, signal: AbortSignal): Promise<Contents> {
  if (dataFolder.isStore(file))
    throw new ReverieError('invalid-input', `${file} is the store itself. Name a backup or an export.`);
  let db: Database | undefined;
  try {
    if (dataFolder.isDatabase(file)) await copyBackup(file, draft);
    else await loadExport(file, dataFolder.readLines(file), draft, signal);
    // Forgetting clears drafts away, and one that is gone would open as an empty store.
    if (dataFolder.sizeOf(draft) === null)
      throw new ReverieError('cancelled', 'Something was forgotten meanwhile, so nothing was restored. Try again.');
    db = openDatabase(draft);
    if (damageIn(db, 'integrity').length > 0 || hasBrokenReferences(db)) throw damagedSource(file);
    // The processes that held its threads know nothing of them now.
    db.exec(`
      DELETE FROM host;
      UPDATE thread_run SET endedAt = startedAt WHERE endedAt IS NULL;
      UPDATE thread SET state = iif(state = 'running', 'suspended', state), hostId = NULL, runId = NULL
      WHERE state IN ('queued', 'running', 'suspended')`);
    return contentsOf(db);
  } catch (error) {
    const explained = explainStoreError(error, file);
    throw explained instanceof ReverieError && explained.code === 'store-damaged'
      ? damagedSource(file, error)
      : explained;
  } finally {
    db?.close();
  }
}

function copyRows(db: Database): void {
  // With the triggers gone, the indexes are copied like any table, and the gate lets history in as it was.
  const triggers = db
    .prepare<[], { name: string; sql: string }>(`SELECT name, sql FROM main.sqlite_schema WHERE type = 'trigger'`)
    .all();
  for (const { name } of triggers) db.exec(`DROP TRIGGER main."${name}"`);
  for (const name of [...tablesOf(db).map((table) => table.name), 'sqlite_sequence'])
    db.exec(`DELETE FROM main."${name}"; INSERT INTO main."${name}" SELECT * FROM staged."${name}"`);
  db.exec(`INSERT INTO main.term_index (term_index) VALUES ('rebuild')`);
  for (const { sql } of triggers) db.exec(sql);
}

/** One transaction on the open store, so that every process sees all of the old or all of the new. */
function swapIn({ store }: Context, draft: string): void {
  const { db } = store;
  db.prepare('ATTACH ? AS staged').run(draft);
  db.pragma('foreign_keys = OFF');
  try {
    store.transaction(() => copyRows(db));
  } finally {
    db.pragma('foreign_keys = ON');
    db.exec('DETACH staged');
  }
}

function requireConsent({ store }: Context, replace: boolean): void {
  if (!replace && !isEmpty(store.db))
    throw new ReverieError('conflict', 'This store is not empty. Restoring replaces all that it holds.');
}

export function restore(
  ctx: Context,
  { file, replace }: { file: string; replace: boolean },
  signal: AbortSignal,
): Promise<Restored> {
  const { db } = ctx.store;
  return withDraft(ctx.dataFolder, undefined, async (draft) => {
    const contents = await stage(ctx.dataFolder, file, draft, signal);
    signal.throwIfAborted();
    requireConsent(ctx, replace);
    if (damageIn(db, 'integrity').length > 0)
      throw new ReverieError(
        'store-damaged',
        `${ctx.dataFolder.storeFile} is damaged. Quit Reverie, then run "reverie restore".`,
      );
    const previous = isEmpty(db) ? null : backUpNow(ctx, db, 'before-restore');
    swapIn(ctx, draft);
    ctx.log('restored', { ...contents });
    ctx.emit({ type: 'changed' });
    return { ...contents, previous };
  });
}

/** A process that still had the file open would go on writing to the one that was set aside. */
function requireUnused(file: string): void {
  const db = new Sqlite(file, { timeout: 0 });
  try {
    db.pragma('locking_mode = EXCLUSIVE');
    db.exec('BEGIN EXCLUSIVE; ROLLBACK');
  } catch (error) {
    if (!(error instanceof Sqlite.SqliteError)) throw error;
    if (error.code.startsWith('SQLITE_BUSY'))
      throw new ReverieError(
        'store-busy',
        `${file} is in use. Quit Reverie and the programs connected to it, then try again.`,
      );
  } finally {
    db.close();
  }
}

/** For a store that no engine can use. It is set aside among the backups, not deleted. */
export function restoreOverDamaged({ dataFolder, clock }: Omit<Keeping, 'settings'>, file: string): Promise<Restored> {
  return withDraft(dataFolder, undefined, async (draft) => {
    const contents = await stage(dataFolder, file, draft, new AbortController().signal);
    requireUnused(dataFolder.storeFile);
    const previous = dataFolder.backupFile('damaged', clock.now());
    dataFolder.move(dataFolder.storeFile, previous);
    dataFolder.publish(draft, dataFolder.storeFile);
    return { ...contents, previous };
  });
}
