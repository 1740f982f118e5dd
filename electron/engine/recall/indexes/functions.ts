import type { Database } from 'better-sqlite3';
import type { Context } from '../../kernel/index.ts';
import { searchableText } from '../text/searchable.ts';
import { joinedTermsOf } from '../text/terms.ts';
import { packCard } from './card.ts';

const inBulk = new WeakSet<Database>();

/** The store's triggers call these, so a connection without them cannot add a block that the indexes would miss. */
export function registerIndexFunctions(db: Database): void {
  const terms = (speaker: string | null, text: string): string => joinedTermsOf(searchableText(speaker, text));
  db.function('recall_terms', { deterministic: true }, terms);
  db.function('recall_card', { deterministic: true }, packCard);
  db.function('recall_in_bulk', () => Number(inBulk.has(db)));
}

/** A block that was changed after it was written has been indexed already. */
const INDEX_AFTER = [
  'INSERT OR IGNORE INTO block_terms SELECT seq, terms FROM due_terms WHERE seq > ?',
  'INSERT OR IGNORE INTO block_card (seq, card) SELECT seq, card FROM due_card WHERE seq > ?',
  'INSERT OR IGNORE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms WHERE seq > ?',
];

/** Indexes the blocks that `write` adds all together, which is quicker. It joins any transaction that is open. */
export function indexInBulk<Result>({ store }: Context, write: () => Result): Result {
  if (inBulk.has(store.db)) return write();
  const work = (): Result => {
    const last = store.number('SELECT max(seq) FROM memory_block');
    inBulk.add(store.db);
    try {
      const result = write();
      for (const sql of INDEX_AFTER) store.run(sql, last);
      return result;
    } finally {
      inBulk.delete(store.db);
    }
  };
  // Under a savepoint, each statement would walk a journal that grows with the batch.
  return store.db.inTransaction ? work() : store.transaction(work);
}
