import { storable, unescapeTags } from '../kernel/index.ts';
import { fold, foldPhrase } from './fold.ts';
import { joinsInWord } from './tokens.ts';

/** A character with its marks, or a gap. */
const PIECE = /\s+|\P{M}\p{M}*|\p{M}+/gu;
/** An underscore between two letters is part of a name, and marks no emphasis. */
const EMPHASIS = /[*~`]+|(?<![\p{L}\p{N}_])_+|(?<!_)_+(?![\p{L}\p{N}_])/gu;

interface Span {
  start: number;
  end: number;
}

/** Where in the source a span of its folded form came from. `find` gives that span. */
function traceBack(source: string, find: (folded: string) => Span | null): Span | null {
  const folds = new Map<string, string>();
  function foldPiece(piece: string): string {
    const folded = folds.get(piece) ?? fold(piece).replace(/\s+/g, ' ');
    folds.set(piece, folded);
    return folded;
  }
  const pieces = source.match(PIECE) ?? [];
  const found = find(pieces.map(foldPiece).join(''));
  if (!found) return null;
  const span = { start: 0, end: 0 };
  let reached = 0;
  for (const piece of pieces) {
    if (reached >= found.end) break;
    reached += foldPiece(piece).length;
    span.end += piece.length;
    if (reached <= found.start) span.start = span.end;
  }
  return span;
}

function spanOf(text: string, wanted: string, wholeWords = false): Span | null {
  for (let start = text.indexOf(wanted); start >= 0; start = text.indexOf(wanted, start + 1)) {
    const end = start + wanted.length;
    if (!wholeWords || !(joinsInWord(text, start) || joinsInWord(text, end))) return { start, end };
  }
  return null;
}

/** The words that a quote repeats, as the source has them. They may differ in spacing and in what the fold ignores. */
export function findQuote(source: string, quote: string): string | null {
  const exact = quote.trim();
  if (exact !== '' && source.includes(exact)) return exact;
  const wanted = foldPhrase(unescapeTags(exact));
  if (wanted === '' || !foldPhrase(source).includes(wanted)) return null;
  const span = traceBack(source, (folded) => spanOf(folded, wanted));
  return span && source.slice(span.start, span.end);
}

export type TextTest = (text: string) => boolean;

export interface Phrase {
  text: string;
  /** Otherwise it is found inside longer words too. A script without spaces has no edges to respect. */
  wholeWords?: boolean;
}

const withoutEmphasis = (text: string): string => text.replace(EMPHASIS, '');

/** Whether a text holds a phrase, as it is written or as its Markdown reads. */
export function phraseTest({ text: phrase, wholeWords }: Phrase): TextTest {
  const wanted = foldPhrase(storable(phrase));
  // The marks in a phrase such as "A*" are meant, so only those in the text are passed over.
  const holds = (folded: string): boolean => spanOf(folded, wanted, wholeWords) !== null;
  // A phrase of nothing but accents folds to nothing, which every text contains.
  return (text) =>
    wanted !== '' && (holds(foldPhrase(text)) || (/[*~`_]/.test(text) && holds(foldPhrase(withoutEmphasis(text)))));
}

/** Where a text first holds a phrase: the text, perhaps without its emphasis, cut in three. */
export function splitAtPhrase(text: string, phrase: Phrase): [before: string, match: string, after: string] | null {
  const wanted = foldPhrase(storable(phrase.text));
  for (const form of [text, withoutEmphasis(text)]) {
    const span = traceBack(form, (folded) => spanOf(folded, wanted, phrase.wholeWords));
    if (span) return [form.slice(0, span.start), form.slice(span.start, span.end), form.slice(span.end)];
  }
  return null;
}
