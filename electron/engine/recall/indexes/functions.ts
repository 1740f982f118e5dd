import { type Context, perEngine } from '../../kernel/index.ts';
import { searchableText } from '../text/searchable.ts';
import { termsOf } from '../text/terms.ts';
import { packCard } from './card.ts';

const bulk = perEngine(() => ({ on: false }));

/** With a space at each end, so that a whole term can be looked for as ` term `. */
function joinedTerms(speaker: string | null, text: string): string {
  return ` ${termsOf(searchableText(speaker, text)).join(' ')} `;
}

/** The store's triggers call these, so a connection without them cannot add a block that the indexes would miss. */
export function registerIndexFunctions(ctx: Context): void {
  const { db } = ctx.store;
  const state = bulk(ctx);
  // A statement that fires triggers keeps a journal of its own, which would otherwise spill into a file.
  db.pragma('temp_store = MEMORY');
  db.function('recall_terms', { deterministic: true }, joinedTerms);
  db.function('recall_card', { deterministic: true }, packCard);
  db.function('recall_in_bulk', () => Number(state.on));
}

/** A transaction whose new blocks are indexed together at its end, which is quicker than one by one. */
export function indexInBulk<Result>(ctx: Context, write: () => Result): Result {
  const { store } = ctx;
  const state = bulk(ctx);
  const wasOn = state.on;
  return store.transaction(() => {
    const last = store.number('SELECT max(seq) FROM memory_block');
    state.on = true;
    try {
      const result = write();
      // A block that `write` went on to change has been indexed already.
      store.run('INSERT OR IGNORE INTO block_terms SELECT seq, terms FROM due_terms WHERE seq > ?', last);
      store.run('INSERT OR IGNORE INTO block_card (seq, card) SELECT seq, card FROM due_card WHERE seq > ?', last);
      store.run(
        'INSERT OR IGNORE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms WHERE seq > ?',
        last,
      );
      return result;
    } finally {
      state.on = wasOn;
    }
  });
}
