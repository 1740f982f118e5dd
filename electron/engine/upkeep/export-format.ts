import Sqlite, { type Database } from 'better-sqlite3';
import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { createStore, MIGRATIONS, openDatabase, tooNew } from '../store/index.ts';
import { registerIndexFunctions } from '../recall/index.ts';
import { exportedTables } from './tables.ts';

const Header = z.object({ reverie: z.literal('export'), format: z.int().min(1) });
const Bytes = z.object({ base64: z.base64() }).transform(({ base64 }) => Buffer.from(base64, 'base64'));
const Row = z.record(z.string().regex(/^\w+$/), z.union([z.string(), z.number(), z.null(), Bytes]));
const Line = z.union([
  z.object({ table: z.string(), row: Row }),
  /** The last line. It holds the highest key that each table has given out, so that none is given twice. */
  z.object({ rows: z.int(), sequences: z.record(z.string(), z.int()) }),
]);

/** Some readers end a line at these, and JSON leaves them as they are. */
const LINE_SEPARATORS = /[\u0085\u2028\u2029]/g;

function lineOf(table: string, row: Record<string, unknown>): string {
  for (const [column, value] of Object.entries(row))
    if (Buffer.isBuffer(value)) row[column] = { base64: value.toString('base64') };
  return JSON.stringify({ table, row }).replace(
    LINE_SEPARATORS,
    (separator) => `\\u${separator.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function* exportLines(db: Database): Iterable<string> {
  yield JSON.stringify({ reverie: 'export', format: db.pragma('user_version', { simple: true }) });
  const tables = exportedTables(db);
  let rows = 0;
  for (const { name, withoutRowid } of tables) {
    const all = db.prepare<[], Record<string, unknown>>(
      `SELECT * FROM "${name}" ${withoutRowid ? '' : 'ORDER BY rowid'}`,
    );
    for (const row of all.iterate()) {
      rows++;
      yield lineOf(name, row);
    }
  }
  const sequences = db.prepare<[], [string, number]>('SELECT name, seq FROM sqlite_sequence ORDER BY name').raw().all();
  const exported = sequences.filter(([name]) => tables.some((table) => table.name === name));
  yield JSON.stringify({ rows, sequences: Object.fromEntries(exported) });
}

function parseLine<Schema extends z.ZodType>(schema: Schema, line: string): z.output<Schema> | undefined {
  try {
    return schema.safeParse(JSON.parse(line)).data;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function spoilt(file: string, how: string, cause?: unknown): ReverieError {
  return new ReverieError('unreadable-file', `${file} ${how}, so nothing was restored. Use another copy.`, { cause });
}

function isBadRow(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError ? /^SQLITE_(ERROR|CONSTRAINT|MISMATCH)/.test(error.code) : true;
}

async function loadRows(db: Database, file: string, lines: AsyncIterable<string>, signal: AbortSignal): Promise<void> {
  const store = createStore(db, () => undefined);
  registerIndexFunctions(db);
  const tables = new Set(exportedTables(db).map(({ name }) => name));
  let rows = 0;
  for await (const text of lines) {
    signal.throwIfAborted();
    const line = parseLine(Line, text);
    const place = `is damaged at line ${rows + 2}`;
    if (!line || ('table' in line && !tables.has(line.table))) throw spoilt(file, place);
    if ('sequences' in line) {
      if (line.rows !== rows) throw spoilt(file, 'has lost or gained lines');
      for (const [name, seq] of Object.entries(line.sequences)) {
        store.run('DELETE FROM sqlite_sequence WHERE name = ?', name);
        store.insert('sqlite_sequence', { name, seq });
      }
      return;
    }
    try {
      store.insert(line.table, line.row);
    } catch (error) {
      throw isBadRow(error) ? spoilt(file, place, error) : error;
    }
    rows++;
  }
  throw spoilt(file, 'was cut short');
}

/** Builds a store, of the export's own format, in a draft that nothing else has open. */
export async function loadExport(
  file: string,
  source: AsyncIterable<string>,
  draft: string,
  signal: AbortSignal,
): Promise<void> {
  const lines = source[Symbol.asyncIterator]();
  let db: Database | undefined;
  try {
    const first = await lines.next();
    const header = first.done ? undefined : parseLine(Header, first.value);
    if (!header) {
      throw new ReverieError(
        'unknown-format',
        `${file} is neither a backup nor an export. To bring in a history or notes, use "reverie import".`,
      );
    }
    if (header.format > MIGRATIONS.length) throw tooNew(file, header.format, MIGRATIONS.length);
    db = openDatabase(draft, { migrations: MIGRATIONS.slice(0, header.format) });
    db.pragma('foreign_keys = OFF');
    db.exec('BEGIN');
    await loadRows(db, file, { [Symbol.asyncIterator]: () => lines }, signal);
    db.exec('COMMIT');
  } finally {
    db?.close();
    await lines.return?.();
  }
}
