import { stemmer } from 'stemmer';

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

/** Words that name no subject. In other languages, being on most of the map is what rules a word out. */
const EMPTY_WORDS = new Set(
  `about after again all also always and another any are ask because been before being best between both but can could day
  did does doing don each every few first for from get give going good had has have help her here him his how into its just
  keep keeps last let like likes make many may more most much must need needs never new next not now off once one only other
  our out over own per plan plans please prefer prefers rather same she should since some still such take tell than thanks that
  the their them then there these they thing think this those through three too two under until use used user uses using very
  want wants was way week were what when where which while who whose why will with without would year you your
  january february march april june july august september october november december`.split(/\s+/),
);

/** Each telling word of a text by its stem, with the way that it was written. */
export function keywordsOf(text: string): Map<string, string> {
  const words = UNSPACED.test(text)
    ? Array.from(WORDS.segment(text), ({ segment }) => segment).filter((word) => /^\p{L}[\p{L}\p{M}]/u.test(word))
    : (text.match(/\p{L}[\p{L}\p{M}\p{N}]{2,}/gu) ?? []);
  return new Map(
    words.filter((word) => !EMPTY_WORDS.has(word.toLowerCase())).map((word) => [stemmer(word.toLowerCase()), word]),
  );
}
