import type { Database } from 'better-sqlite3';
import { notAStore, tooNew } from './errors.ts';
import { type Migration, MIGRATIONS } from './migrations/index.ts';

/** "Rvri", in SQLite's header. */
const APPLICATION_ID = 0x52767269;

interface Header {
  application: number;
  format: number;
  tables: number;
}

/** Gives the store's format number, 0 for an empty file, and refuses what this version must not touch. */
export function checkFormat(db: Database, file: string, newest = MIGRATIONS.length): number {
  const header = db
    .prepare<[], Header>(
      `SELECT application_id AS application, user_version AS format, (SELECT count(*) FROM sqlite_schema) AS tables
       FROM pragma_application_id, pragma_user_version`,
    )
    .get();
  if (header?.tables === 0 && header.format === 0 && header.application === 0) return 0;
  if (header?.application !== APPLICATION_ID) throw notAStore(file);
  if (header.format > newest) throw tooNew(file, header.format, newest);
  return header.format;
}

/** All or nothing: a store that is killed on the way is still of its old format. */
export function migrate(db: Database, file: string, migrations: readonly Migration[] = MIGRATIONS): void {
  const newest = migrations.length;
  if (checkFormat(db, file, newest) === newest) return;
  db.transaction(() => {
    // Read again under the lock: another process may have got here first.
    for (const migration of migrations.slice(checkFormat(db, file, newest))) migration(db);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${newest}`);
  }).immediate();
}
