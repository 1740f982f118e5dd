import type { Database, Statement } from 'better-sqlite3';

/** Columns are named as the fields of their types, so a row needs no mapping. A statement is prepared once. */
export interface Store {
  /** For pragmas, functions and backups. A write through it is not announced. */
  db: Database;
  all<Row>(sql: string, ...params: unknown[]): Row[];
  get<Row>(sql: string, ...params: unknown[]): Row | undefined;
  /** The first column of each row. */
  column<Value>(sql: string, ...params: unknown[]): Value[];
  /** The first column of the first row, or 0. */
  number(sql: string, ...params: unknown[]): number;
  run(sql: string, ...params: unknown[]): { changes: number; lastInsertRowid: number };
  /** Inserts a row whose keys are the columns, and gives its rowid. */
  insert(table: string, row: object): number;
  /** Takes the write lock at once, so that a read inside it cannot go stale. It may nest, and must not await. */
  transaction<Result>(work: () => Result): Result;
}

const STATEMENTS_KEPT = 1000;

export function createStore(db: Database, onWrite: () => void): Store {
  const statements = new Map<string, Statement>();
  const insertions = new Map<string, { columns: string[]; sql: string }>();
  const transact = db.transaction((work: () => unknown) => work());

  function prepared<Row>(sql: string): Statement<unknown[], Row> {
    if (statements.size > STATEMENTS_KEPT) statements.clear();
    const statement = statements.get(sql) ?? db.prepare(sql);
    statements.set(sql, statement);
    return statement as Statement<unknown[], Row>;
  }

  function reader<Row>(sql: string, pluck: boolean): Statement<unknown[], Row> {
    const statement = prepared<Row>(sql);
    if (!statement.readonly) onWrite();
    return statement.pluck(pluck);
  }

  const run: Store['run'] = (sql, ...params) => {
    const { changes, lastInsertRowid } = prepared(sql).run(...params);
    if (changes > 0) onWrite();
    return { changes, lastInsertRowid: Number(lastInsertRowid) };
  };

  /** An import inserts rows of one shape by the million, so each table's last statement is kept. */
  function insertion(table: string, columns: string[]): string {
    const last = insertions.get(table);
    if (last?.columns.length === columns.length && last.columns.every((name, index) => name === columns[index]))
      return last.sql;
    const sql = `INSERT INTO ${table} ("${columns.join('", "')}") VALUES (${columns.map(() => '?').join(', ')})`;
    insertions.set(table, { columns, sql });
    return sql;
  }

  return {
    db,
    all: <Row>(sql: string, ...params: unknown[]) => reader<Row>(sql, false).all(...params),
    get: (sql, ...params) => reader<never>(sql, false).get(...params),
    column: <Value>(sql: string, ...params: unknown[]) => reader<Value>(sql, true).all(...params),
    number: (sql, ...params) => reader<number | null>(sql, true).get(...params) ?? 0,
    run,
    insert: (table, row) => run(insertion(table, Object.keys(row)), Object.values(row)).lastInsertRowid,
    transaction: <Result>(work: () => Result) => transact.immediate(work) as Result,
  };
}
