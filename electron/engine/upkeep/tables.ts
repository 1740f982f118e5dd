import type { Database } from 'better-sqlite3';
import type { Contents } from '#shared/api/upkeep.ts';

/** What recall makes from the blocks, and can make again. */
const DERIVED = new Set([
  'block_terms',
  'term_tail',
  'block_card',
  'vector_model',
  'block_vector',
  'vector_signs',
  'embedding_backlog',
]);

export interface Table {
  name: string;
  withoutRowid: number;
}

/** In the order in which they were made, without the list of running processes, which is true of one moment only. */
export function tablesOf(db: Database): Table[] {
  return db
    .prepare<[], Table>(
      `SELECT name, wr AS withoutRowid FROM main.sqlite_schema AS made JOIN pragma_table_list AS list USING (name)
       WHERE list.schema = 'main' AND list.type = 'table' AND name != 'host' AND name NOT LIKE 'sqlite%' ORDER BY made.rowid`,
    )
    .all();
}

export function exportedTables(db: Database): Table[] {
  return tablesOf(db).filter(({ name }) => !DERIVED.has(name));
}

export function contentsOf(db: Database): Contents {
  const count = (rows: string): number => db.prepare<[], number>(`SELECT count(*) FROM ${rows}`).pluck().get() ?? 0;
  return {
    conversations: count(`thread WHERE kind = 'conversation'`),
    messages: count(`memory_block WHERE level = 'message'`),
    memories: count(`memory_block WHERE level IN ('knowledge', 'core') AND tier = 'ltm'`),
  };
}

export function isEmpty(db: Database): boolean {
  return db.prepare('SELECT 1 FROM memory_block UNION ALL SELECT 1 FROM proposal LIMIT 1').get() === undefined;
}

/** The first few things that SQLite finds wrong. `quick` does not compare a table with its indexes. */
export function damageIn(db: Database, depth: 'quick' | 'integrity'): string[] {
  const found = db.prepare<[], string>(`PRAGMA main.${depth}_check(5)`).pluck().all();
  return found.filter((line) => line !== 'ok');
}

export function hasBrokenReferences(db: Database): boolean {
  return db.prepare('SELECT 1 FROM pragma_foreign_key_check LIMIT 1').get() !== undefined;
}
