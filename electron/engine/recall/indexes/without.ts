import type { WordIndex } from './words.ts';

/** A word in more blocks than this tells nothing of any one of them, and reading them all would be slow. */
const COMMON = 20_000;

/** The index as it would be if some blocks had never been stored. */
export function without(hidden: ReadonlySet<number>, index: WordIndex): WordIndex {
  if (hidden.size === 0) return index;
  const blocksWith = (term: string): Int32Array => index.blocksWith(term).filter((seq) => !hidden.has(seq));
  const recount = (term: string, count: number): number => (count > COMMON ? count : blocksWith(term).length);
  return {
    blocksWith,
    count: (term) => recount(term, index.count(term)),
    startingWith(prefix) {
      const counts = [...index.startingWith(prefix)].map(([term, count]) => [term, recount(term, count)] as const);
      return new Map(counts.filter(([, count]) => count > 0));
    },
  };
}
