import type { Statement } from 'better-sqlite3';
import { topicsWrittenBy } from './registry.ts';
import { connectionOf, prepared, type WithStore } from './store.ts';
import { type Audience, type Filter, filterFor } from './visibility.ts';

export type Query<Args extends unknown[], Result> = (ctx: WithStore, ...args: Args) => Result;
export type IdList = readonly string[] | ReadonlySet<string>;
/** How to read the columns that SQLite cannot hold as they are. */
type Encodings<Row> = Partial<Record<keyof Row & string, 'json' | 'boolean'>>;

/** For a list of any length, bound as one value. */
export const among = (parameter = '?'): string => `IN (SELECT value FROM json_each(${parameter}))`;
/** The fold, which SQLite's own `lower` does more quickly for ASCII. */
export const folded = (text: string): string =>
  `iif(length(${text}) = octet_length(${text}), lower(${text}), fold(${text}))`;

/** The SQL of every query that has been defined, for the tests that read each one. */
export const QUERIES = new Set<string>();

function encoded(value: unknown): unknown {
  if (typeof value === 'boolean') return Number(value);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value ?? null;
  return JSON.stringify(value instanceof Set ? [...value] : value);
}

/** Arguments fill the `?`s in order, and an object's fields fill the `@names`. */
function bound(args: unknown[], named: object | null): unknown[] {
  const values: unknown[] = [];
  for (const arg of args) {
    if (arg?.constructor !== Object) values.push(encoded(arg));
    else
      named = { ...named, ...Object.fromEntries(Object.entries(arg).map(([name, value]) => [name, encoded(value)])) };
  }
  return named ? [...values, named] : values;
}

function define<Result>(
  sql: string,
  execute: (statement: Statement, values: unknown[]) => Result,
): Query<unknown[], Result> {
  QUERIES.add(sql);
  const hasAudience = sql.includes('visible(');
  const texts = new Map<Filter['narrow'], string>();
  const topics = topicsWrittenBy(sql);
  return (ctx, ...args) => {
    const audience = hasAudience ? (args.shift() as Audience) : null;
    const filter =
      audience && filterFor(audience, ctx.hidesPrivateFrom?.(audience), ctx.hidesLocalImportsFrom?.(audience));
    if (filter && !texts.has(filter.narrow)) texts.set(filter.narrow, filter.narrow(sql));
    const connection = connectionOf(ctx);
    const statement = prepared(connection, (filter && texts.get(filter.narrow)) ?? sql);
    const result = execute(statement, bound(args, filter?.params ?? null));
    if (!statement.readonly && result !== 0) connection.watcher.wrote?.(topics);
    return result;
  };
}

function decoded<Row>(row: unknown, encodings: Encodings<Row> | undefined): Row {
  const fields = row as Record<string, unknown>;
  for (const name in encodings) {
    const value = fields[name];
    if (typeof value === 'string') fields[name] = JSON.parse(value);
    else if (value !== null) fields[name] = value === 1;
  }
  return row as Row;
}

// Columns are named as the fields of their types. A query that names a `visible(TABLE)` takes an audience first.
// One that must walk a large table says "-- scans": a test reads the plan of every other.

export function rows<Row, Args extends unknown[] = []>(sql: string, encodings?: Encodings<Row>): Query<Args, Row[]> {
  return define(sql, (statement, values) =>
    statement
      .pluck(false)
      .all(...values)
      .map((row) => decoded(row, encodings)),
  );
}

export function row<Row, Args extends unknown[] = []>(
  sql: string,
  encodings?: Encodings<Row>,
): Query<Args, Row | undefined> {
  return define(sql, (statement, values) => {
    const found = statement.pluck(false).get(...values);
    return found === undefined ? undefined : decoded(found, encodings);
  });
}

/** For more rows than should be in memory at once. Nothing may be written until the last has been taken. */
export function stream<Row, Args extends unknown[] = []>(sql: string): Query<Args, Iterable<Row>> {
  return define(sql, (statement, values) => statement.pluck(false).iterate(...values) as Iterable<Row>);
}

/** The first column of each row. */
export function column<Value, Args extends unknown[] = []>(sql: string): Query<Args, Value[]> {
  return define(sql, (statement, values) => statement.pluck().all(...values) as Value[]);
}

/** The first column of the first row, or null. */
export function value<Value, Args extends unknown[] = []>(sql: string): Query<Args, Value | null> {
  return define(sql, (statement, values) => (statement.pluck().get(...values) ?? null) as Value | null);
}

/** The same for a number, or 0. */
export function amount<Args extends unknown[] = []>(sql: string): Query<Args, number> {
  return define(sql, (statement, values) => Number(statement.pluck().get(...values) ?? 0));
}

export function exists<Args extends unknown[] = []>(sql: string): Query<Args, boolean> {
  return define(`SELECT EXISTS (${sql}\n)`, (statement, values) => statement.pluck().get(...values) === 1);
}

/** Gives the number of rows that it changed. */
export function write<Args extends unknown[] = []>(sql: string): Query<Args, number> {
  return define(sql, (statement, values) => statement.run(...values).changes);
}

/** Inserts a row whose keys are columns, and gives its rowid. */
export function insert<Row extends object>(table: string): Query<[row: Row], number> {
  const topics = topicsWrittenBy(`INSERT INTO ${table}`);
  // An import inserts rows of one shape by the million, so the last shape's SQL is kept.
  let last = { columns: [] as string[], sql: '' };
  return (ctx, fields) => {
    const columns = Object.keys(fields);
    if (columns.length !== last.columns.length || columns.some((name, index) => name !== last.columns[index]))
      last = {
        columns,
        sql: `INSERT INTO ${table} ("${columns.join('", "')}") VALUES (${columns.map(() => '?').join()})`,
      };
    const connection = connectionOf(ctx);
    const { lastInsertRowid } = prepared(connection, last.sql).run(Object.values(fields).map(encoded));
    connection.watcher.wrote?.(topics);
    return Number(lastInsertRowid);
  };
}
