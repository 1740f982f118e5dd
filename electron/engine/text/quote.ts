import { storable, unescapeTags } from '../kernel/index.ts';
import { fold, foldPhrase } from './fold.ts';

/** A character with its marks, or a gap. */
const PIECE = /\s+|\P{M}\p{M}*|\p{M}+/gu;

/** The words that a quote repeats, as the source has them. They may differ in spacing and in what the fold ignores. */
export function findQuote(source: string, quote: string): string | null {
  const exact = quote.trim();
  if (exact !== '' && source.includes(exact)) return exact;
  const wanted = foldPhrase(unescapeTags(exact));
  if (wanted === '' || !foldPhrase(source).includes(wanted)) return null;

  let folded = '';
  const origins: { start: number; end: number }[] = [];
  for (const { 0: piece, index: start } of source.matchAll(PIECE)) {
    folded += fold(piece).replace(/\s+/g, ' ');
    while (origins.length < folded.length) origins.push({ start, end: start + piece.length });
  }
  const at = folded.indexOf(wanted);
  return at < 0 ? null : source.slice(origins[at]?.start, origins[at + wanted.length - 1]?.end);
}

export type TextTest = (text: string) => boolean;

/** Whether a text holds a phrase, inside longer words too. */
export function phraseTest(phrase: string): TextTest {
  const wanted = foldPhrase(storable(phrase));
  // A phrase of nothing but accents folds to nothing, which every text contains.
  return (text) => wanted !== '' && foldPhrase(text).includes(wanted);
}
