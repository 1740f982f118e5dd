import { countHolders, holdersOfTerm, termsBetween, unindexedTail, wordIndexVersion } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';

/** The word index as it stands, for one search. */
export interface WordIndex {
  count(term: string): number;
  /** Some of the terms that begin so, with their counts. */
  startingWith(prefix: string): Map<string, number>;
  blocksWith(term: string): Int32Array;
}

const TERMS_PER_PREFIX = 24;
const SEQS_KEPT = 2_000_000;
/** What an entry takes beside its seqs, in the same measure. */
const SEQS_PER_ENTRY = 64;

/** Common words cost the most to read, and come in cue after cue. The index changes only when its tail is full. */
const kept = perEngine(() => ({ version: '', size: 0, holders: new Map<string, Int32Array>() }));

function indexedHolders(ctx: Context): (term: string) => Int32Array {
  const cache = kept(ctx);
  const version = wordIndexVersion(ctx) ?? '';
  if (version !== cache.version || cache.size > SEQS_KEPT)
    Object.assign(cache, { version, size: 0, holders: new Map() });
  return (term) => {
    let seqs = cache.holders.get(term);
    if (!seqs) {
      cache.holders.set(term, (seqs = new Int32Array(holdersOfTerm(ctx, term)?.seqs ?? [])));
      cache.size += seqs.length + SEQS_PER_ENTRY;
    }
    return seqs;
  };
}

function joined(first: Int32Array, second: readonly number[]): Int32Array {
  if (second.length === 0) return first;
  const both = new Int32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** Call it inside a read transaction. */
export function openWordIndex(ctx: Context): WordIndex {
  const tail = unindexedTail(ctx);
  function inTail(term: string): number[] {
    const needle = ` ${term} `;
    return tail.filter(({ terms }) => terms.includes(needle)).map(({ seq }) => seq);
  }
  const indexed = indexedHolders(ctx);
  const read = new Map<string, Int32Array>();
  return {
    count: (term) => countHolders(ctx, term) + inTail(term).length,
    startingWith(prefix) {
      const indexed = termsBetween(ctx, prefix, `${prefix}\u{10ffff}`, TERMS_PER_PREFIX);
      const counts = new Map(indexed.map(({ term, doc }) => [term, doc]));
      for (const { terms } of tail) {
        const at = terms.indexOf(` ${prefix}`) + 1;
        const term = at > 0 && terms.slice(at, terms.indexOf(' ', at));
        if (term) counts.set(term, (counts.get(term) ?? 0) + 1);
      }
      return counts;
    },
    blocksWith(term) {
      const seqs = read.get(term) ?? joined(indexed(term), inTail(term));
      read.set(term, seqs);
      return seqs;
    },
  };
}
