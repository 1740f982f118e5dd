import { replaceCitations } from '#shared/citations.ts';
import { chunkwise } from './chunk-memo.ts';
import { withoutCase, withoutMarks } from './fold.ts';
import { partsOfWord, type Token, tokensIn } from './tokens.ts';
import { stem, STOP_WORDS } from './vocabulary.ts';

/** Raise it whenever a text would get other terms: each store's index is then built again. */
export const TERMS_VERSION = 1;

const EMOJI = /\p{Extended_Pictographic}/u;

const PLAIN_WORD = /^[A-Za-z][a-z]{0,40}$/;
const CAMEL_HUMP = /(?<=\p{Ll}{2})(?=\p{Lu})/u;
const NO_WORD_OF_ITS_OWN = /[^\p{sc=Han}\p{sc=Hang}]+/gu;
const CONTRACTION = /\b(?:ca|wo|sha|ai)n['’]t\b|(?<=\p{L})(?:n['’]t|['’](?:s|m|d|re|ve|ll))\b/giu;
const SENTENCE_END = /([?؟.!。])["”')]?$/;
const MAX_TERM_CHARS = 80;

/** How a sentence ends. They are kept among a block's terms, and the word index passes over them. */
export const MARK = { question: '?', stop: '.' } as const;

function lowered(word: string): string {
  return withoutCase(word).slice(0, MAX_TERM_CHARS).toWellFormed();
}

function pairsOf(parts: readonly string[], joiner: string): string[] {
  return parts.slice(1).map((part, index) => `${parts[index] ?? ''}${joiner}${part}`);
}

/** `lib/oven.ts` gives its parts, each pair of them and the whole, so that the closest match has the most terms. */
function termsOfWord(word: string): string[] {
  const parts = partsOfWord(word);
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
  if (/^.$/u.test(run)) return [run];
  // Already joined by spaces: a run may have millions of terms, and a string for each took seconds.
  const singles = Array.from(run.replace(NO_WORD_OF_ITS_OWN, '')).join(' ');
  return [singles + (singles && ' ') + run.replace(/(?<=.).(?=.)/gu, '$& $&')];
}

function termsOfToken({ text, kind }: Token): string[] {
  if (kind === 'run') return termsOfRun(text);
  return kind === 'word' || EMOJI.test(text) ? termsOfWord(text) : [];
}

/** Each term with a space after it. */
function termsOfChunk(chunk: string): string {
  if (PLAIN_WORD.test(chunk)) return `${stem(chunk.toLowerCase())} `;
  const plain = withoutMarks(chunk).replace(CONTRACTION, '');
  const terms = tokensIn(plain).flatMap(termsOfToken);
  const [, end] = SENTENCE_END.exec(plain) ?? [];
  if (end) terms.push(end === '?' || end === '؟' ? MARK.question : MARK.stop);
  return terms.map((term) => `${term} `).join('');
}

/** Terms and marks, with a space on both sides of each, so that a whole term can be looked for as ` term `. */
export const joinedTermsOf = chunkwise(termsOfChunk);

const isTerm = (piece: string): boolean => piece !== '' && piece !== MARK.question && piece !== MARK.stop;

/** What the index holds of a text, and a cue looks for. No term holds a space, a quote or any other query syntax. */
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

export function withoutCitations(text: string): string {
  return text.includes('[[') ? replaceCitations(text, () => '') : text;
}

/** What both indexes see of a block. */
export function searchableText(speaker: string | null, text: string): string {
  return speaker === null ? withoutCitations(text) : `${speaker}: ${withoutCitations(text)}`;
}
