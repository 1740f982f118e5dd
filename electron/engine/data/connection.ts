import Sqlite, { type Database } from 'better-sqlite3';
import { getLoadablePath } from 'sqlite-vec';
import { hasCode } from '#shared/errors.ts';
import { fold, joinedTermsOf, searchableText } from '../text/index.ts';
import { packCard } from './card.ts';
import { explainStoreError, notAStore, tooNew } from './errors.ts';
import { type Migration, MIGRATIONS } from './migrations/index.ts';
import { amount, exists } from './query.ts';
import { connectionOf, createStore, type Store, type Watcher, type WithStore } from './store.ts';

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

/** What a connection is doing that the store's triggers treat apart. */
type Licence = 'bulk' | 'words' | 'forgetting';

const licences = new WeakMap<Database, Set<Licence>>();

export function isLicensed(db: Database, licence: Licence): boolean {
  return licences.get(db)?.has(licence) === true;
}

export function licensed<Result>(db: Database, licence: Licence, work: () => Result): Result {
  if (isLicensed(db, licence)) return work();
  licences.get(db)?.add(licence);
  try {
    return work();
  } finally {
    licences.get(db)?.delete(licence);
  }
}

/** The one way to a connection, to a store or to any copy of one: it has the functions that the triggers call. */
export function connect(file: string, options: Sqlite.Options = {}): Database {
  const db = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS, ...options });
  licences.set(db, new Set());
  const pure = { deterministic: true };
  db.function('fold', pure, (text: string | null) => text && fold(text));
  db.function('recall_terms', pure, (speaker: string | null, text: string) =>
    joinedTermsOf(searchableText(speaker, text)),
  );
  db.function('recall_card', pure, packCard);
  db.function('recall_in_bulk', () => Number(isLicensed(db, 'bulk')));
  db.function('recall_words_in_bulk', () => Number(isLicensed(db, 'words')));
  db.function('is_forgetting', () => Number(isLicensed(db, 'forgetting')));
  // SQLite opens an extension by its real path, which is never inside the archive.
  db.loadExtension(getLoadablePath().replace(/app\.asar(?=[\\/])/, 'app.asar.unpacked'));
  return db;
}

export interface Opening extends Watcher {
  migrations?: readonly Migration[];
  beforeMigration?: (store: WithStore) => void;
  /** How long a write waits for another process's, where the usual wait would be too long. */
  lockPatienceMs?: number;
  /** For a store that could be made again, which need not wait for the disk. */
  disposable?: boolean;
}

const SETTINGS = ['fullfsync = ON', 'foreign_keys = ON', 'secure_delete = ON', 'temp_store = MEMORY'];

/** Opens a store, or makes one, and brings it to today's format. */
export function openDatabase(file: string, opening: Opening = {}): Store {
  const { migrations = MIGRATIONS, lockPatienceMs = BUSY_TIMEOUT_MS } = opening;
  let db: Database | undefined;
  try {
    db = connect(file, { timeout: lockPatienceMs });
    // Before any write, so that a file which is refused is left as it was.
    const format = checkFormat(db, file, migrations.length);
    if (format === 0) db.pragma(`page_size = ${PAGE_BYTES}`);
    db.pragma(`synchronous = ${opening.disposable ? 'OFF' : 'FULL'}`);
    switchToWal(db);
    for (const setting of SETTINGS) db.pragma(setting);
    if (format > 0 && format < migrations.length) opening.beforeMigration?.({ store: createStore(db) });
    migrate(db, file, migrations);
    return createStore(db, opening);
  } catch (error) {
    db?.close();
    throw explainStoreError(error, file);
  }
}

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
function migrate(db: Database, file: string, migrations: readonly Migration[]): void {
  const newest = migrations.length;
  if (checkFormat(db, file, newest) === newest) return;
  db.transaction(() => {
    // Read again under the lock: another process may have got here first.
    for (const migration of migrations.slice(checkFormat(db, file, newest))) migration(db);
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.pragma(`user_version = ${newest}`);
  }).immediate();
}

/** Uses a copy as it is, whatever its format. */
export function withCopy<Result>(file: string, access: 'read' | 'write', use: (copy: WithStore) => Result): Result {
  const db = connect(file, { readonly: access === 'read', fileMustExist: true });
  try {
    return use({ store: createStore(db) });
  } finally {
    db.close();
  }
}

/** Changes whenever another connection commits. */
export const outsideVersion = amount('PRAGMA data_version');

/** False if another connection is writing, or none can: a search does not wait for that. */
export function writeUnlessBusy(ctx: WithStore, patienceMs: number, work: () => void): boolean {
  const { db } = connectionOf(ctx);
  const usualMs = Number(db.pragma('busy_timeout', { simple: true }));
  db.pragma(`busy_timeout = ${patienceMs}`);
  try {
    ctx.store.transaction(work);
    return true;
  } catch (error) {
    if (hasCode(explainStoreError(error, db.name), 'store-busy', 'read-only', 'disk-full')) return false;
    throw error;
  } finally {
    db.pragma(`busy_timeout = ${usualMs}`);
  }
}

/** Drops the triggers whose names start so, and gives the function that puts them back. It needs a transaction. */
export function liftTriggers(db: Database, ...prefixes: string[]): () => void {
  const triggers = db
    .prepare<[], { name: string; sql: string }>(`SELECT name, sql FROM main.sqlite_schema WHERE type = 'trigger'`)
    .all()
    .filter(({ name }) => prefixes.length === 0 || prefixes.some((prefix) => name.startsWith(prefix)));
  for (const { name } of triggers) db.exec(`DROP TRIGGER main."${name}"`);
  return () => triggers.forEach(({ sql }) => db.exec(sql));
}

export const hasTable = exists<[name: string]>(`SELECT 1 FROM main.sqlite_schema WHERE type = 'table' AND name = ?`);

export function isOfOlderFormat(file: string): boolean {
  return withCopy(file, 'write', (copy) => checkFormat(connectionOf(copy).db, file) < MIGRATIONS.length);
}
