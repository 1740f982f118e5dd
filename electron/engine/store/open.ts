import Sqlite, { type Database } from 'better-sqlite3';
import { getLoadablePath } from 'sqlite-vec';
import { explainStoreError } from './errors.ts';
import { checkFormat, migrate } from './migrate.ts';

const BUSY_TIMEOUT_MS = 15_000;
const WAL_ATTEMPTS = 100;

function switchToWal(db: Database): void {
  for (let attempt = 1; ; attempt++) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      // The first switch can answer "busy" without waiting out the timeout.
      const busy = error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');
      if (!busy || attempt === WAL_ATTEMPTS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    }
  }
}

function prepare(db: Database, file: string): void {
  // Before any write, so that a file which is refused is left as it was.
  checkFormat(db, file);
  switchToWal(db);
  db.pragma('synchronous = FULL');
  db.pragma('foreign_keys = ON');
  db.pragma('secure_delete = ON');
  // SQLite opens an extension by its real path, which is never inside the archive.
  db.loadExtension(getLoadablePath().replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'));
  migrate(db, file);
}

export function openDatabase(file: string): Database {
  let db: Database | undefined;
  try {
    db = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
    prepare(db, file);
    return db;
  } catch (error) {
    db?.close();
    throw explainStoreError(error, file);
  }
}
