import Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { parseLine } from '#shared/json.ts';
import { connect, liftTriggers, openDatabase } from './connection.ts';
import { tooNew } from './errors.ts';
import { MIGRATIONS } from './migrations/index.ts';
import { insert, rows, write } from './query.ts';
import { TABLES } from './registry.ts';
import { connectionOf, createStore, type Store, type WithStore } from './store.ts';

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

const madeTables = rows<{
  name: string;
  withoutRowid: number;
}>(`SELECT name, wr AS withoutRowid FROM main.sqlite_schema AS made
  JOIN pragma_table_list AS list USING (name) WHERE list.schema = 'main' ORDER BY made.rowid`);

/** Those that the registry names, in the order in which this store made them. */
export function exportedTables(ctx: WithStore): ReturnType<typeof madeTables> {
  return madeTables(ctx).filter(({ name }) => TABLES[name]?.export === 'rows');
}

function* linesOf(ctx: WithStore): Iterable<string> {
  const { db } = connectionOf(ctx);
  yield JSON.stringify({ reverie: 'export', format: db.pragma('user_version', { simple: true }) });
  const tables = exportedTables(ctx);
  let count = 0;
  for (const { name, withoutRowid } of tables) {
    const all = db.prepare<[], Record<string, unknown>>(
      `SELECT * FROM "${name}" ${withoutRowid ? '' : 'ORDER BY rowid'}`,
    );
    for (const row of all.iterate()) {
      count++;
      yield lineOf(name, row);
    }
  }
  const sequences = db.prepare<[], [string, number]>('SELECT name, seq FROM sqlite_sequence ORDER BY name').raw().all();
  const exported = sequences.filter(([name]) => tables.some((table) => table.name === name));
  yield JSON.stringify({ rows: count, sequences: Object.fromEntries(exported) });
}

/** Of a copy that nothing writes to. `onLine` stops it by throwing. */
export function* exportLines(copy: string, onLine: () => void): Iterable<string> {
  const store = createStore(connect(copy, { readonly: true, fileMustExist: true }));
  try {
    for (const line of linesOf({ store })) {
      onLine();
      yield line;
    }
  } finally {
    store.close();
  }
}

function spoilt(file: string, how: string, cause?: unknown): ReverieError {
  return new ReverieError('unreadable-file', `${file} ${how}, so nothing was restored. Use another copy.`, { cause });
}

function isBadRow(error: unknown): boolean {
  return error instanceof Sqlite.SqliteError ? /^SQLITE_(ERROR|CONSTRAINT|MISMATCH)/.test(error.code) : true;
}

const dropSequence = write<[name: string]>('DELETE FROM sqlite_sequence WHERE name = ?');

async function loadRows(ctx: WithStore, file: string, lines: AsyncIterable<string>, onLine: () => void): Promise<void> {
  const tables = new Map(exportedTables(ctx).map(({ name }) => [name, insert(name)]));
  let count = 0;
  for await (const text of lines) {
    onLine();
    const line = parseLine(Line, text);
    const place = `is damaged at line ${count + 2}`;
    if (!line || ('table' in line && !tables.has(line.table))) throw spoilt(file, place);
    if ('sequences' in line) {
      if (line.rows !== count) throw spoilt(file, 'has lost or gained lines');
      for (const [name, seq] of Object.entries(line.sequences)) {
        dropSequence(ctx, name);
        insert('sqlite_sequence')(ctx, { name, seq });
      }
      return;
    }
    try {
      tables.get(line.table)?.(ctx, line.row);
    } catch (error) {
      throw isBadRow(error) ? spoilt(file, place, error) : error;
    }
    count++;
  }
  throw spoilt(file, 'was cut short');
}

/** Builds a store, of the export's own format, in a draft that nothing else has open. */
export async function loadExport(
  file: string,
  source: AsyncIterable<string>,
  draft: string,
  onLine: () => void,
): Promise<void> {
  const lines = source[Symbol.asyncIterator]();
  let store: Store | undefined;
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
    store = openDatabase(draft, { migrations: MIGRATIONS.slice(0, header.format) });
    const { db } = connectionOf({ store });
    db.exec('PRAGMA foreign_keys = OFF; BEGIN; DELETE FROM mark');
    // History comes in as it was, and its verdicts after it.
    const putBack = liftTriggers(db, 'one_gate', 'private_');
    await loadRows({ store }, file, { [Symbol.asyncIterator]: () => lines }, onLine);
    putBack();
    db.exec('COMMIT');
  } finally {
    store?.close();
    await lines.return?.();
  }
}
