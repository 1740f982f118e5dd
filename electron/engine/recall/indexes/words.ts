import type { Store } from '../../store/index.ts';

/** The word index as it stands, for one search. */
export interface WordIndex {
  count(term: string): number;
  /** Some of the terms that begin so, with their counts. */
  startingWith(prefix: string): Map<string, number>;
  /** Unranked: FTS5 would score every row that matches, and that is most of what a search by words costs. */
  blocksWith(term: string): number[];
}

const TERMS_PER_PREFIX = 24;

/** Call it inside a read transaction. */
export function openWordIndex(store: Store): WordIndex {
  const tail = store.all<{ seq: number; terms: string }>(
    'SELECT seq, terms FROM term_tail CROSS JOIN block_terms USING (seq)',
  );
  function inTail(term: string): number[] {
    const needle = ` ${term} `;
    return tail.filter(({ terms }) => terms.includes(needle)).map(({ seq }) => seq);
  }
  return {
    count: (term) => store.number('SELECT doc FROM term_count WHERE term = ?', term) + inTail(term).length,
    startingWith(prefix) {
      const indexed = store.all<{ term: string; doc: number }>(
        'SELECT term, doc FROM term_count WHERE term >= ? AND term < ? LIMIT ?',
        prefix,
        `${prefix}\u{10ffff}`,
        TERMS_PER_PREFIX,
      );
      const counts = new Map(indexed.map(({ term, doc }) => [term, doc]));
      for (const { terms } of tail) {
        const at = terms.indexOf(` ${prefix}`) + 1;
        const term = at > 0 && terms.slice(at, terms.indexOf(' ', at));
        if (term) counts.set(term, (counts.get(term) ?? 0) + 1);
      }
      return counts;
    },
    blocksWith(term) {
      const [list = '[]'] = store.column<string>(
        'SELECT json_group_array(rowid) FROM term_index WHERE term_index MATCH ?',
        `"${term}"`,
      );
      return (JSON.parse(list) as number[]).concat(inTail(term));
    },
  };
}

/** Each block's terms, joined and surrounded by spaces, in the order asked for. */
export function termsOfBlocks(store: Store, seqs: readonly number[]): string[] {
  return store.column<string>(
    `SELECT coalesce(terms, '') FROM json_each(?) LEFT JOIN block_terms ON seq = value`,
    JSON.stringify(seqs),
  );
}
