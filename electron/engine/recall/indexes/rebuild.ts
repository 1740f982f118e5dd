import { setImmediate } from 'node:timers/promises';
import type { Context } from '../../kernel/index.ts';
import { readMark, type Store, writeMark } from '../../store/index.ts';

/** The seq from which a rebuild goes on; 0 when none is under way. */
const NEXT_SEQ = 'recall:rebuild';
const BLOCKS_PER_STEP = 2000;

function rebuildRange(store: Store, from: number, to: number): void {
  const inRange = 'seq BETWEEN @from AND @to';
  const listed = `SELECT seq FROM memory_block WHERE ${inRange} AND status != 'unlisted'`;
  const steps = [
    `DELETE FROM block_terms AS held WHERE ${inRange} AND terms IS NOT (SELECT terms FROM due_terms WHERE seq = held.seq)`,
    `INSERT INTO block_terms SELECT seq, terms FROM due_terms AS due
     WHERE ${inRange} AND NOT EXISTS (SELECT 1 FROM block_terms WHERE seq = due.seq)`,
    `INSERT OR REPLACE INTO block_card (seq) SELECT seq FROM block_card WHERE ${inRange} AND seq NOT IN (${listed})`,
    `INSERT OR REPLACE INTO block_card (seq, card) SELECT seq, card FROM due_card WHERE ${inRange}`,
    `DELETE FROM block_vector WHERE ${inRange} AND seq NOT IN (${listed})`,
    `DELETE FROM embedding_backlog WHERE ${inRange} AND seq NOT IN (${listed})`,
    `INSERT OR REPLACE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms AS due
     WHERE ${inRange} AND NOT EXISTS (
       SELECT 1 FROM block_vector JOIN vector_signs USING (slot)
       WHERE block_vector.seq = due.seq AND slot >= (SELECT firstSlot FROM vector_model))`,
  ];
  for (const sql of steps) store.run(sql, { from, to });
}

/**
 * Makes the indexes agree with the blocks, and puts any block without a vector in the backlog. It needs no model.
 * Recall works throughout, and a rebuild that was interrupted goes on where it stopped.
 */
export async function rebuildIndexes({ store }: Context, signal?: AbortSignal): Promise<void> {
  let from = readMark(store, NEXT_SEQ);
  // First, since nothing can be deleted from a damaged index.
  if (from === 0) store.run(`INSERT INTO term_index (term_index) VALUES ('rebuild')`);
  const last = store.number(`SELECT seq FROM sqlite_sequence WHERE name = 'memory_block'`);
  for (let done = false; !done; from += BLOCKS_PER_STEP) {
    signal?.throwIfAborted();
    done = from + BLOCKS_PER_STEP > last;
    store.transaction(() => {
      rebuildRange(store, from, done ? Number.MAX_SAFE_INTEGER : from + BLOCKS_PER_STEP - 1);
      writeMark(store, NEXT_SEQ, done ? 0 : from + BLOCKS_PER_STEP);
    });
    await setImmediate();
  }
}
