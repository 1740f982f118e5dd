import type { Cue } from '../cue/cue.ts';
import type { WordIndex } from '../indexes/words.ts';
import { KIN_SHARE } from './weights.ts';

/** A set of the cue's words is a number: a bit for each word in its low half, and for each word's kin in its high. */
export type WordSet = number;

export interface WordEvidence {
  terms: string[];
  /** Which of the cue's words each block has, by seq. */
  held: Int32Array;
  /** The blocks that have any. */
  holders: Int32Array;
  /** What a set of words is worth, on a scale where a cue's only word is 1. */
  worth: (words: WordSet) => number;
  /** The share of the whole cue that a set is, from 0 to 1, counting the words that no block has. */
  share: (words: WordSet) => number;
}

interface Word {
  term: string;
  /** Those of the term and its stems that some block has. */
  forms: string[];
  emphasis: number;
  count: number;
}

const MAX_WORDS = 16;
const MAX_COUNTED = 100;
/** Counting a word walks its blocks as reading them does, so the words of a cue this short are just read. */
const READ_UNCOUNTED = 8;
/** Rare words are read first, and no more is read than this: what is left out would count for the least. */
const POSTINGS = { least: 50_000, perBlock: 0.5 } as const;
/**
 * In a store of three blocks, a word that is in two is not yet a common one. Still less does a small store show that a
 * word says nothing: a hundred like-worded memories may all be about it.
 */
const UNSEEN_BLOCKS = { ranking: 50, share: 5000 } as const;
/** In a share, no word counts as rarer than one in this many blocks: one unknown word must not outweigh the rest. */
const RAREST_IN_SHARE = 5;
/** No block has every word of a long cue: to have this many of its best is to have it all. */
const WORDS_IN_WHOLE = 6;
const KIN = { letters: 5, pattern: /^[\p{L}--[\p{sc=Han}\p{sc=Hang}]]{4,}$/v, most: 4 } as const;

function rarity(count: number, blocks: number): number {
  return Math.log(1 + (Math.max(0, blocks - count) + 0.5) / (count + 0.5));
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

function wordOf(countOf: WordIndex['count'], term: string, emphasis: number, stems: readonly string[] = []): Word {
  const counts = [term, ...stems].map((form) => ({ form, count: countOf(form) })).filter(({ count }) => count > 0);
  return {
    term,
    emphasis,
    forms: counts.map(({ form }) => form),
    count: Math.max(0, ...counts.map(({ count }) => count)),
  };
}

/** `held` must be all zeroes. It and `holders` are room for every block in the catalogue. */
export function gatherWords(
  index: WordIndex,
  blocks: number,
  cue: Cue,
  held: Int32Array,
  holders: Int32Array,
): WordEvidence {
  type Counted = Pick<Word, 'emphasis' | 'count'>;
  const value = ({ emphasis, count }: Counted): number => emphasis * rarity(count, blocks + UNSEEN_BLOCKS.ranking);
  const part = ({ emphasis, count }: Counted): number =>
    emphasis * rarity(Math.max(count, RAREST_IN_SHARE), blocks + UNSEEN_BLOCKS.share);
  const countOf = (form: string): number =>
    cue.terms.size <= READ_UNCOUNTED ? index.blocksWith(form).length : index.count(form);
  const words = [...cue.terms]
    .slice(0, MAX_COUNTED)
    .map(([term, emphasis]) => wordOf(countOf, term, emphasis, cue.stems.get(term)))
    .sort((a, b) => Number(a.count === 0) - Number(b.count === 0) || value(b) - value(a))
    .slice(0, MAX_WORDS);
  const values = new Float64Array(2 * MAX_WORDS);
  const parts = new Float64Array(2 * MAX_WORDS);
  let holderCount = 0;
  let postingsLeft = Math.max(POSTINGS.least, POSTINGS.perBlock * blocks);

  function mark(bit: number, word: Omit<Word, 'term'>): void {
    if (word.count === 0 || (word.count > postingsLeft && bit > 0)) return;
    postingsLeft -= word.count;
    values[bit] = value(word);
    parts[bit] = part(word);
    for (const form of word.forms) {
      for (const seq of index.blocksWith(form)) {
        if (held[seq] === 0) holders[holderCount++] = seq;
        held[seq] = (held[seq] ?? 0) | (1 << bit);
      }
    }
  }

  words.forEach((word, bit) => mark(bit, word));
  words.forEach(({ term, emphasis, count }, bit) => {
    // Beside an English word that is there, its kin find nothing more, and they are half of what is read.
    const kin = emphasis < 1 || (cue.tongue.isEnglish && count > 0) ? [] : kinOf(index, term, cue.terms);
    const kinCount = kin.reduce((sum, [, each]) => sum + each, 0);
    const forms = kin.map(([each]) => each);
    mark(MAX_WORDS + bit, { forms, emphasis: emphasis * KIN_SHARE, count: kinCount && kinCount + count });
  });

  const scale =
    Math.hypot(
      ...words.map((word, bit) => (word.count > 0 ? value(word) : (values[MAX_WORDS + bit] ?? 0) / KIN_SHARE)),
    ) || 1;
  const best = words.map(part).sort((a, b) => b - a);
  const whole = best.slice(0, WORDS_IN_WHOLE).reduce((sum, each) => sum + each, 0) || 1;
  return {
    terms: words.map(({ term }) => term),
    held,
    holders: holders.subarray(0, holderCount),
    worth: (set) => sumOver(set, values) / scale,
    share: (set) => Math.min(1, sumOver(set, parts) / whole),
  };
}
