import Sqlite, { type Database } from 'better-sqlite3';
import { getLoadablePath } from 'sqlite-vec';
import { backUpNow, type Keeping } from './backups.ts';
import { explainStoreError } from './errors.ts';
import { checkFormat, migrate } from './migrate.ts';
import { type Migration, MIGRATIONS } from './migrations/index.ts';

const BUSY_TIMEOUT_MS = 15_000;
const WAL_ATTEMPTS = 100;
/** A vector is 1 KB, and would waste a quarter of a page of the usual size. */
const PAGE_BYTES = 8192;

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

interface Opening {
  migrations?: readonly Migration[];
  beforeMigration?: (db: Database) => void;
}

function prepare(db: Database, file: string, { migrations = MIGRATIONS, beforeMigration }: Opening): void {
  // Before any write, so that a file which is refused is left as it was.
  const format = checkFormat(db, file, migrations.length);
  if (format === 0) db.pragma(`page_size = ${PAGE_BYTES}`);
  switchToWal(db);
  db.pragma('synchronous = FULL');
  db.pragma('foreign_keys = ON');
  db.pragma('secure_delete = ON');
  db.pragma('temp_store = MEMORY');
  // SQLite opens an extension by its real path, which is never inside the archive.
  db.loadExtension(getLoadablePath().replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'));
  if (format > 0 && format < migrations.length) beforeMigration?.(db);
  migrate(db, file, migrations);
}

export function openDatabase(file: string, opening: Opening = {}): Database {
  let db: Database | undefined;
  try {
    db = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
    prepare(db, file, opening);
    return db;
  } catch (error) {
    db?.close();
    throw explainStoreError(error, file);
  }
}

/** The user's own store, which is backed up before it is migrated. */
export function openStore(ports: Keeping, migrations = MIGRATIONS): Database {
  const beforeMigration = (db: Database): void => void backUpNow(ports, db, 'before-migration');
  return openDatabase(ports.dataFolder.storeFile, { migrations, beforeMigration });
}
