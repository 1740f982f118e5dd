import { stemmer } from 'stemmer';
import { chunkwise } from './chunk-memo.ts';
import { PLAIN_FORM, STOP_WORDS } from './english.ts';

/** Scripts that put no space between words or, as Korean does, none before a particle. */
const UNSPACED = String.raw`[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]&&[\p{L}\p{M}]]`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]+`;
const NOTHING = '(?!)';
const PLAIN_WORD = /^[A-Za-z][a-z]{0,40}$/;
const ASCII = /^[ -~]*$/;
const JOINERS = /[-_./\\:@]+/;
const CAMEL_HUMP = /(?<=\p{Ll}{2})(?=\p{Lu})/u;
const WORD_OF_ITS_OWN = /[\p{sc=Han}\p{sc=Hang}]/u;
/** Accents, the optional vowels of Hebrew and Arabic, and marks that only choose a glyph. */
const IGNORED_MARKS =
  /[\u0300-\u036f]|[\u0591-\u05bd]|\u05bf|\u05c1|\u05c2|\u05c4|\u05c5|\u05c7|[\u064b-\u065f]|\u0670|[\ufe00-\ufe0f]|\u00ad|\u0640/g;
/** It may seem to come twice, before a word whose own first letters are the same. */
const ARABIC_ARTICLE = /^(?:ال)+(?=.{2})/;
const CONTRACTION = /\b(?:ca|wo|sha|ai)n['’]t\b|(?<=\p{L})(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b/giu;
const PLAIN_LETTER: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', ς: 'σ' };
const SENTENCE_END = /([?؟.!。])["”')]?$/;
const MAX_TERM_CHARS = 80;

/** How a sentence ends. They are kept among a block's terms, and the word index passes over them. */
export const MARK = { question: '?', stop: '.' } as const;

/** A run of an unspaced script; or words joined as in a path, a version or "C++"; or an emoji. */
function piecePattern(run: string, word: string, emoji: string): RegExp {
  return new RegExp(String.raw`(${run})|${word}(?:[\-_.\/\\:@]{1,2}${word}){0,30}(?:\+\+|#(?!\w))?|${emoji}`, 'gv');
}

const ASCII_PIECE = piecePattern(NOTHING, '[A-Za-z0-9]+', NOTHING);
/** It takes milliseconds to compile, which a short-lived process can often do without. */
let anyPiece: RegExp | undefined;

function lowered(word: string): string {
  return word
    .toLowerCase()
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN_LETTER[letter] ?? letter)
    .slice(0, MAX_TERM_CHARS)
    .toWellFormed();
}

function stem(word: string): string {
  if (STOP_WORDS.has(word)) return word;
  if (!/^[a-z]+$/.test(word)) return word.replace(ARABIC_ARTICLE, '');
  const stemmed = stemmer(PLAIN_FORM.get(word) ?? word);
  // "use" must not become "us".
  return STOP_WORDS.has(stemmed) ? `${stemmed}_` : stemmed;
}

function pairsOf(parts: readonly string[], joiner: string): string[] {
  return parts.slice(1).map((part, index) => `${parts[index] ?? ''}${joiner}${part}`);
}

/** `lib/oven.ts` gives its parts, each pair of them and the whole, so that the closest match has the most terms. */
function termsOfWord(word: string): string[] {
  const parts = word.split(JOINERS);
  const humps = parts.map((part) => part.split(CAMEL_HUMP)).filter((pieces) => pieces.length > 1);
  const plain = parts.map(lowered);
  return [
    ...[...plain, ...humps.flat().map(lowered)].map(stem),
    ...pairsOf(plain, '_'),
    ...(plain.length > 2 ? [lowered(plain.join('_'))] : []),
  ];
}

/** Pairs of characters need no dictionary, and so come out the same in every runtime. */
function termsOfRun(run: string): string[] {
  const characters = Array.from(run);
  if (characters.length === 1) return characters;
  return [...characters.filter((character) => WORD_OF_ITS_OWN.test(character)), ...pairsOf(characters, '')];
}

/** Each term with a space after it. */
function termsOfChunk(chunk: string): string {
  if (PLAIN_WORD.test(chunk)) return `${stem(chunk.toLowerCase())} `;
  const folded = chunk.normalize('NFKD').replace(IGNORED_MARKS, '').normalize('NFC').replace(CONTRACTION, '');
  const pieces = folded.matchAll(
    ASCII.test(folded)
      ? ASCII_PIECE
      : (anyPiece ??= piecePattern(`${UNSPACED}+`, LETTERS, String.raw`\p{Extended_Pictographic}`)),
  );
  const terms = Array.from(pieces, ([word, run]) => (run ? termsOfRun(run) : termsOfWord(word))).flat();
  const [, end] = SENTENCE_END.exec(folded) ?? [];
  if (end) terms.push(end === '?' || end === '؟' ? MARK.question : MARK.stop);
  return terms.map((term) => `${term} `).join('');
}

/** Terms and marks, with a space on both sides of each, so that a whole term can be looked for as ` term `. */
export const joinedTermsOf = chunkwise(termsOfChunk);

const isTerm = (piece: string): boolean => piece !== '' && piece !== MARK.question && piece !== MARK.stop;

/** The one tokeniser, for the index and the cue alike. No term holds a space, a quote or any other query syntax. */
export function termsOf(text: string): string[] {
  return joinedTermsOf(text).split(' ').filter(isTerm);
}

export function isContentTerm(term: string): boolean {
  return !STOP_WORDS.has(term) && isTerm(term);
}

/** The share of their terms that two texts have in common, from 0 to 1, as a cosine. */
export function termOverlap(first: readonly string[], second: readonly string[]): number {
  const [one, other] = [new Set(first.filter(isContentTerm)), new Set(second.filter(isContentTerm))];
  let shared = 0;
  for (const term of one) if (other.has(term)) shared++;
  return shared === 0 ? 0 : shared / Math.sqrt(one.size * other.size);
}
