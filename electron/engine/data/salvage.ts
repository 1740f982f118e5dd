import Sqlite, { type Database } from 'better-sqlite3';
import { connect, liftTriggers, openDatabase } from './connection.ts';
import { exportedTables } from './export-format.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { connectionOf } from './store.ts';

/** Past this, no row has so high a number. */
const LONGEST_LEAP = 2 ** 32;

type Row = Record<string, unknown>;

/** False if it ran into damage. Trouble with the disk is not the file's damage. */
function survives(read: () => void): boolean {
  try {
    read();
    return true;
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB|ERROR|CONSTRAINT|TOOBIG)/.test(error.code))
      return false;
    throw error;
  }
}

/** Rows keep their numbers, so the same file is always salvaged in the same way. */
function salvageTable(from: Database, into: Database, table: string, withoutRowid: boolean): void {
  const columns = into.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(table);
  const names = [...(withoutRowid ? [] : ['rowid']), ...columns.map((name) => `"${name}"`)];
  const insert = into.prepare(
    `INSERT OR REPLACE INTO "${table}" (${names.join()}) VALUES (${names.map(() => '?').join()})`,
  );
  const select = `SELECT ${names.map((name, index) => `${name} AS c${index}`).join()} FROM "${table}" NOT INDEXED`;
  let last = 0;
  function copyAfter(rowid: number): void {
    for (const row of from.prepare<[], Row>(withoutRowid ? select : `${select} WHERE rowid > ${rowid}`).iterate()) {
      survives(() => insert.run(Object.values(row)));
      last = Math.max(last, Number(row.c0));
    }
  }
  // The number of the first row beyond a damaged page is not known, so it is felt for in steps that grow slowly.
  for (let leap = 0; leap < LONGEST_LEAP;) {
    const before = last;
    if (survives(() => copyAfter(last + leap)) || withoutRowid) return;
    leap = last > before ? 1 : leap + 1 + Math.floor(leap / 100);
  }
}

/** Makes `draft` a store of every row that can still be read in a damaged one. False if it cannot be opened at all. */
export function salvage(damaged: string, draft: string): boolean {
  const opened: { close(): unknown }[] = [];
  try {
    return survives(() => {
      const from = connect(damaged, { fileMustExist: true });
      opened.push(from);
      // With this, SQLite reads a file that has been cut short, and a schema of which part is lost.
      from.unsafeMode(true).pragma('writable_schema = ON');
      const format = Number(from.pragma('user_version', { simple: true }));
      from.prepare('SELECT seq FROM memory_block');
      const store = openDatabase(draft, { migrations: MIGRATIONS.slice(0, Math.max(1, format)), disposable: true });
      opened.push(store);
      const { db } = connectionOf({ store });
      db.pragma('foreign_keys = OFF');
      store.transaction(() => {
        const putBack = liftTriggers(db, 'one_gate', 'private_');
        for (const { name, withoutRowid } of exportedTables({ store }))
          salvageTable(from, db, name, withoutRowid === 1);
        putBack();
      });
    });
  } finally {
    for (const connection of opened) connection.close();
  }
}
