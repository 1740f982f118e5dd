import { replaceCitations } from '#shared/citations.ts';
import { chunkwise } from './chunk-memo.ts';
import { fold, withoutCase, withoutMarks } from './fold.ts';
import { GRAMMARS, type Language, tongueOf } from './languages.ts';
import { partsOfWord, type Token, tokensIn } from './tokens.ts';
import { stem, STOP_WORDS } from './vocabulary.ts';

/** Raise it whenever a text would get other terms: each store's index is then built again. */
export const TERMS_VERSION = 2;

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
const plainTermsOf = chunkwise(termsOfChunk);

const STEMMED_WORD = /(?<![a-zß-öø-ÿœа-яё])[a-zß-öø-ÿœа-яё]{3,40}(?![a-zß-öø-ÿœа-яё])/g;

/** Among the terms of a text that says how things should be from now on: "Always give…", "I prefer…". */
export const WISH_TERM = '#wish';
const WISH = new RegExp(
  [
    String.raw`(?:^|[.!?:\n] *)(?:please,? )?(?:always|never(?! mind)|from now on,?|in (?:the )?future,?) \w`,
    String.raw`\bwhen(?:ever)? I ask\b`,
    String.raw`\b(?:I|user)(?:['’]d| would)?(?: \w+ly)? (?:prefer|rather|avoid|dislike|can['’]t stand|cannot stand)s?\b`,
  ].join('|'),
  'i',
);
const WISH_CHARS = 1000;
/** A stem or a wish: neither is a word of the text. */
const ADDED_TERM = /^[a-z]{0,2}#./;

const wordsToStem = (text: string): string[] => text.normalize().toLowerCase().match(STEMMED_WORD) ?? [];
/** It is marked with its language, as `de#haus`, so that it meets no English word by chance. */
const stemIn = (language: Language, word: string): string => `${language}#${fold(GRAMMARS[language].stem(word))}`;

const stemmers = new Map<Language, (text: string) => string>();

function joinedStemsOf(text: string, language: Language): string {
  let stemmer = stemmers.get(language);
  if (!stemmer) {
    const stopWords = new Set(GRAMMARS[language].stopWords);
    stemmer = chunkwise((chunk) =>
      wordsToStem(chunk)
        .map((word) => (stopWords.has(word) ? '' : `${stemIn(language, word)} `))
        .join(''),
    );
    stemmers.set(language, stemmer);
  }
  return stemmer(text).slice(1);
}

/**
 * What the index holds of a text: its terms, and then its stems if it is in another language than English. A word has
 * the same term in any text, so names and code are found whatever the language around them.
 */
export function joinedTermsOf(text: string): string {
  const stems = tongueOf(text).languages.map((language) => joinedStemsOf(text, language));
  return plainTermsOf(text) + stems.join('') + (WISH.test(text.slice(0, WISH_CHARS)) ? `${WISH_TERM} ` : '');
}

/** For each term of a text, the stems that its word would have in those languages. */
export function stemsOf(text: string, languages: readonly Language[]): Map<string, string[]> {
  const words = languages.length > 0 ? new Set(wordsToStem(text)) : [];
  return new Map(
    Array.from(words, (word) => [termsOf(word).join(' '), languages.map((language) => stemIn(language, word))]),
  );
}

const isTerm = (piece: string): boolean => piece !== '' && piece !== MARK.question && piece !== MARK.stop;

/** What a cue looks for. No term holds a space, a quote or any other query syntax. */
export function termsOf(text: string): string[] {
  return plainTermsOf(text).split(' ').filter(isTerm);
}

export function isContentTerm(term: string): boolean {
  return !STOP_WORDS.has(term) && isTerm(term) && !ADDED_TERM.test(term);
}

/** Without the tokeniser, whose compiling would keep the prompt hook waiting. */
const stopTermsOf = (language: Language): string[] =>
  fold(GRAMMARS[language].stopWords.join(' '))
    .split(/[ '.-]+/)
    .map(stem);

const stopTerms = new Map<Language, ReadonlySet<string>>();

/** Tells the terms that say something in the language of that text. */
export function contentTest(text: string): (term: string) => boolean {
  const { languages, isSure } = tongueOf(text);
  const lists = (isSure ? languages : []).map((language) => {
    const list = stopTerms.get(language) ?? new Set(stopTermsOf(language));
    stopTerms.set(language, list);
    return list;
  });
  return (term) => isContentTerm(term) && !lists.some((list) => list.has(term));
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
