import { contentTest, termsOf } from './terms.ts';
import { partsOfWord, type Token, tokensIn } from './tokens.ts';

const WORDS = new Intl.Segmenter('en', { granularity: 'word' });

/** Worth searching for, but found in a memory about anything, so never its subject. */
const EVERYDAY = new Set(
  termsOf(`user prefers likes wants needs uses keeps makes takes plans asked decided help always never every since rather
    instead one two three first last next early late new good best time day week month year
    lives eats goes gets gives says tells talks thinks knows feels looks sounds means tries loves
    hey hello thanks please sorry sure yes yeah okay wow glad great nice cool awesome amazing
    really actually definitely totally still even much lot long way thing stuff something towards
    january february march april june july august september october november december`),
);

/** A label must be a word that a person would recognise, so here a run is cut by the dictionary. */
function labelsIn({ text, kind }: Token): string[] {
  if (kind !== 'run') return partsOfWord(text).filter((word) => /^\p{L}[\p{L}\p{M}\p{N}]{2}/u.test(word));
  return Array.from(WORDS.segment(text), ({ segment }) => segment).filter((word) => word.length > 1);
}

/** Telling words by their terms, each with a way that it was written. */
export type Keywords = Map<string, string>;

/** How often a text uses each telling term, and the shortest way that it writes it. */
export function usesOf(text: string): Map<string, { word: string; count: number }> {
  const words = tokensIn(text).flatMap(labelsIn);
  const isContent = contentTest(text);
  const uses = new Map<string, { word: string; count: number }>();
  for (const [word, same] of Map.groupBy(words, (written) => written)) {
    const term = termsOf(word).join(' ');
    if (!isContent(term) || EVERYDAY.has(term)) continue;
    const known = uses.get(term) ?? { word, count: 0 };
    uses.set(term, { word: word.length < known.word.length ? word : known.word, count: known.count + same.length });
  }
  return uses;
}

export function keywordsOf(text: string): Keywords {
  return new Map([...usesOf(text)].map(([term, { word }]) => [term, word]));
}
