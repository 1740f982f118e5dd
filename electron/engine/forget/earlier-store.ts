import Sqlite, { type Database } from 'better-sqlite3';
import type { Context } from '../kernel/index.ts';
import { AMONG, list } from './ids.ts';
import type { Named, Test } from './named.ts';

/** A shorter message, such as "thanks", is in any store, and is no sign of what is being forgotten. */
const TELLING_CHARS = 20;

function isOfAnotherStore({ store }: Context, backup: Database): boolean {
  let blocks = 0;
  for (const block of backup.prepare<[], [number, number]>('SELECT seq, storedAt FROM memory_block').raw().iterate()) {
    if (store.number('SELECT 1 FROM memory_block WHERE seq = ? AND storedAt = ?', ...block) === 1) return false;
    blocks++;
  }
  return blocks > 0;
}

/** In any column, since the backup may be of an older format. */
function holdsAnywhere(backup: Database, holds: Test): boolean {
  const tables = backup.prepare<[], string>(`SELECT name FROM pragma_table_list WHERE type = 'table' AND strict`);
  for (const table of tables.pluck().all())
    for (const row of backup.prepare<[], unknown[]>(`SELECT * FROM "${table}"`).raw().iterate())
      if (row.some((value) => typeof value === 'string' && holds(value))) return true;
  return false;
}

function testFor({ store }: Context, { blockIds, holdsPhrase }: Named): Test {
  if (holdsPhrase) return holdsPhrase;
  const texts = new Set(
    store.column<string>(
      `SELECT text FROM memory_block WHERE id ${AMONG}
         AND (level IN ('knowledge', 'core') OR role IN ('user', 'document') AND length(text) >= ${TELLING_CHARS})`,
      list(blockIds),
    ),
  );
  return (text) => texts.has(text);
}

function mayStay(ctx: Context, file: string, named: Named): boolean {
  let backup: Database | undefined;
  try {
    backup = new Sqlite(file, { readonly: true, fileMustExist: true });
    return isOfAnotherStore(ctx, backup) && !holdsAnywhere(backup, testFor(ctx, named));
  } catch (error) {
    // One that cannot be read cannot be shown to be free of it.
    if (error instanceof Sqlite.SqliteError) return false;
    throw error;
  } finally {
    backup?.close();
  }
}

/** The backups of a store that was lost or replaced are its only copies, so they stay unless they hold what is named. */
export function backupsSpared(ctx: Context, named: Named): string[] {
  return ctx.dataFolder
    .backups()
    .flatMap(({ file, reason }) => (reason !== 'damaged' && mayStay(ctx, file, named) ? file : []));
}
