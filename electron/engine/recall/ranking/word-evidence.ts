import type { WordIndex } from '../indexes/words.ts';
import { KIN_SHARE } from './weights.ts';

/** A set of the cue's words is a number: a bit for each word in its low half, and for each word's kin in its high. */
export type WordSet = number;

export interface WordEvidence {
  terms: string[];
  /** Which of the cue's words each block has, by seq. */
  held: Int32Array;
  /** The blocks that have any. */
  holders: number[];
  /** What a set of words is worth, on a scale where a cue's only word is 1. */
  worth: (words: WordSet) => number;
  /** The share of the whole cue that a set is, from 0 to 1, counting the words that no block has. */
  share: (words: WordSet) => number;
}

interface Word {
  term: string;
  emphasis: number;
  count: number;
}

const MAX_WORDS = 16;
const MAX_COUNTED = 100;
/** Rare words are read first, and no more is read than this: what is left out would count for the least. */
const POSTINGS = { least: 50_000, perBlock: 0.5 } as const;
/** In a store of three blocks, a word that is in two is not yet a common one. */
const UNSEEN_BLOCKS = 50;
/** No block has every word of a long cue: to have this many of its best is to have it all. */
const WORDS_IN_WHOLE = 6;
const KIN = { letters: 5, pattern: /^[\p{L}--[\p{sc=Han}\p{sc=Hang}]]{4,}$/v, most: 4 } as const;

function rarity(count: number, blocks: number): number {
  return Math.log(1 + (Math.max(0, blocks + UNSEEN_BLOCKS - count) + 0.5) / (count + 0.5));
}

function kinOf(index: WordIndex, term: string, others: ReadonlyMap<string, number>): [string, number][] {
  if (!KIN.pattern.test(term)) return [];
  return [...index.startingWith(term.slice(0, KIN.letters).toWellFormed())]
    .filter(([kin]) => !others.has(kin) && KIN.pattern.test(kin))
    .sort(([a], [b]) => Math.abs(a.length - term.length) - Math.abs(b.length - term.length))
    .slice(0, KIN.most);
}

/** A word that is there needs no kin. */
function withoutNeedlessKin(words: WordSet): WordSet {
  return words & ~(words << MAX_WORDS);
}

function sumOver(words: WordSet, values: Float64Array): number {
  let sum = 0;
  for (let left = withoutNeedlessKin(words); left !== 0; left &= left - 1)
    sum += values[31 - Math.clz32(left & -left)] ?? 0;
  return sum;
}

/** `held` must be all zeroes, and as long as the catalogue. */
export function gatherWords(
  index: WordIndex,
  blocks: number,
  cue: ReadonlyMap<string, number>,
  held: Int32Array,
): WordEvidence {
  const value = ({ emphasis, count }: Omit<Word, 'term'>): number => emphasis * rarity(count, blocks);
  const all = [...cue].slice(0, MAX_COUNTED).map(([term, emphasis]) => ({ term, emphasis, count: index.count(term) }));
  const words = all
    .sort((a, b) => Number(a.count === 0) - Number(b.count === 0) || value(b) - value(a))
    .slice(0, MAX_WORDS);
  const values = new Float64Array(2 * MAX_WORDS);
  const holders: number[] = [];
  let postingsLeft = Math.max(POSTINGS.least, POSTINGS.perBlock * blocks);

  function mark(bit: number, terms: readonly string[], word: Omit<Word, 'term'>, first: boolean): void {
    if (word.count === 0 || (word.count > postingsLeft && !first)) return;
    postingsLeft -= word.count;
    values[bit] = value(word);
    for (const term of terms) {
      for (const seq of index.blocksWith(term)) {
        if (held[seq] === 0) holders.push(seq);
        held[seq] = (held[seq] ?? 0) | (1 << bit);
      }
    }
  }

  words.forEach((word, bit) => mark(bit, [word.term], word, bit === 0));
  words.forEach(({ term, emphasis, count }, bit) => {
    const kin = emphasis < 1 ? [] : kinOf(index, term, cue);
    const kinCount = kin.reduce((sum, [, each]) => sum + each, 0);
    const family = { emphasis: emphasis * KIN_SHARE, count: kinCount && kinCount + count };
    mark(
      MAX_WORDS + bit,
      kin.map(([each]) => each),
      family,
      false,
    );
  });

  const scale =
    Math.hypot(
      ...words.map((word, bit) => (word.count > 0 ? value(word) : (values[MAX_WORDS + bit] ?? 0) / KIN_SHARE)),
    ) || 1;
  const best = words.map((word) => value({ ...word, count: Math.max(1, word.count) })).sort((a, b) => b - a);
  const whole = best.slice(0, WORDS_IN_WHOLE).reduce((sum, each) => sum + each, 0) || 1;
  return {
    terms: words.map(({ term }) => term),
    held,
    holders,
    worth: (set) => sumOver(set, values) / scale,
    share: (set) => Math.min(1, sumOver(set, values) / whole),
  };
}
