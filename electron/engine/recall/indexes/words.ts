import type { Store } from '../../store/index.ts';

export function blocksCounted(store: Store, term: string): number {
  return store.number('SELECT doc FROM term_count WHERE term = ?', term);
}

/** Unranked: FTS5 would score every row that matches, and that is most of what a search by words costs. */
export function blocksWith(store: Store, term: string): number[] {
  const [list = '[]'] = store.column<string>(
    'SELECT json_group_array(rowid) FROM term_index WHERE term_index MATCH ?',
    `"${term}"`,
  );
  return JSON.parse(list) as number[];
}

/** Each block's terms, joined and surrounded by spaces, in the order asked for. */
export function termsOfBlocks(store: Store, seqs: readonly number[]): string[] {
  return store.column<string>(
    `SELECT coalesce(terms, '') FROM json_each(?) LEFT JOIN block_terms ON seq = value`,
    JSON.stringify(seqs),
  );
}
