import { isContentTerm, termsOf } from '../../recall/index.ts';

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;

/** Worth searching for, but found in a memory about anything, so never its subject. */
const EVERYDAY = new Set(
  termsOf(`user prefers likes wants needs uses keeps makes takes plans asked decided help always never every since rather
    instead one two three first last next new good best time day week month year
    january february march april june july august september october november december`),
);

/** Each telling word of a text by its term, with the way that it was written. */
export function keywordsOf(text: string): Map<string, string> {
  const words = UNSPACED.test(text)
    ? Array.from(WORDS.segment(text), ({ segment }) => segment).filter((word) => /^\p{L}[\p{L}\p{M}]/u.test(word))
    : (text.match(/\p{L}[\p{L}\p{M}\p{N}]{2,}/gu) ?? []);
  const byTerm = words.map((word): [string, string] => [termsOf(word).join(' '), word]);
  return new Map(byTerm.filter(([term]) => isContentTerm(term) && !EVERYDAY.has(term)));
}
