import Sqlite from 'better-sqlite3';
import type { Context } from '../../kernel/index.ts';
import type { Store } from '../../store/index.ts';

const LISTED = `SELECT seq FROM memory_block WHERE status != 'unlisted'`;

/** Each counts the rows that are wrong in one way. */
const CHECKS = {
  'blocks are missing from the word index, or out of date in it': `
    SELECT count(*) FROM due_terms AS due LEFT JOIN block_terms AS held USING (seq) WHERE due.terms IS NOT held.terms`,
  'entries of the word index belong to no block': `SELECT count(*) FROM block_terms WHERE seq NOT IN (${LISTED})`,
  // A card ends with the turn before it, which may have been forgotten since.
  'blocks are missing from the catalogue, or out of date in it': `
    SELECT count(*) FROM due_card AS due LEFT JOIN block_card AS held USING (seq)
    WHERE substr(due.card, -4, -100) IS NOT substr(held.card, -4, -100)`,
  'entries of the catalogue belong to no block': `
    SELECT count(*) FROM block_card WHERE card IS NOT NULL AND seq NOT IN (${LISTED})`,
  'blocks have no vector and are not waiting for one': `
    SELECT count(*) FROM block_terms WHERE trim(terms, ' .?') != '' AND seq NOT IN (SELECT seq FROM embedding_backlog)
      AND seq NOT IN (SELECT seq FROM vector_signs WHERE slot >= (SELECT firstSlot FROM vector_model))`,
  'vectors belong to no block': `
    SELECT count(*) FROM (SELECT seq FROM block_vector UNION SELECT seq FROM embedding_backlog)
    WHERE seq NOT IN (${LISTED})`,
} as const;

function wordIndexIsSound({ db }: Store): boolean {
  try {
    db.exec(`INSERT INTO term_index (term_index, rank) VALUES ('integrity-check', 1)`);
    return true;
  } catch (error) {
    if (error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_CORRUPT')) return false;
    throw error;
  }
}

/** A sentence for each way in which the indexes disagree with the blocks. It reads the whole store. */
export function checkIndexes({ store }: Context): string[] {
  const problems = Object.entries(CHECKS).flatMap(([problem, sql]) => {
    const count = store.number(sql);
    return count === 0 ? [] : [`${count} ${problem}.`];
  });
  return wordIndexIsSound(store) ? problems : [...problems, 'The word index is damaged.'];
}
