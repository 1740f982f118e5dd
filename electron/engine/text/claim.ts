import { hash } from 'node:crypto';
import { withoutCase, withoutMarks } from './fold.ts';
import { type Tongue, tongueOf } from './languages.ts';
import { partsOfWord, tokensIn } from './tokens.ts';
import { DISLIKES, FILLER, FOREIGN_NEGATIONS, NEGATIONS, SPECIFICS, stem, SYNONYMS } from './vocabulary.ts';

/** What a sentence says, with its wording stripped away. */
export interface Claim {
  /** The stems of the words that carry meaning, in order. */
  terms: string[];
  /** The names, numbers and other terms that any paraphrase would keep. */
  specifics: string[];
  negations: number;
  /** Short and in the Latin alphabet: the word lists can guard an embedding's judgement of no other. */
  plain: boolean;
  tongue: Tongue;
}

/**
 * The likeness from which two claims that pass every guard are one, where a typical paraphrase has 0.88. It needs the
 * guards: to `light`, "is vegetarian" is nearer to "is not vegetarian" than to "follows a vegetarian diet".
 */
const SAME_FROM = {
  /** Holding back a new fact costs more than asking about a known one again. */
  known: 0.92,
  rejected: 0.78,
  /** Where a single word is all that was added or exchanged, that word is likely to be the point. */
  narrowly: 0.9,
} as const;
/** Raise it whenever a text would get another digest: those in each store are then made again from their texts. */
export const DIGEST_VERSION = 2;

const PLAIN_TERMS = 30;
const SENTENCE_END = /^[.!?\n]$/;
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]/u;

const NUMBER = /^\d[\d.:/]*$/;

const BEFORE_A_UNIT = /(?<=^\d+)(?=\p{L})/u;

function claimWords(text: string): string[] {
  const spelt = withoutMarks(text)
    .replace(/(?:can|won)['’]t\b|n['’]t\b/gi, ' not')
    .replace(/['’](?:s|m|re|ve)\b/gi, '')
    .replace(/\bused to\b/gi, 'formerly');
  return tokensIn(spelt).flatMap(({ text: token, kind }) => {
    if (kind === 'run') return Array.from(token);
    return kind !== 'word' || NUMBER.test(token)
      ? token
      : partsOfWord(token).flatMap((part) => part.split(BEFORE_A_UNIT));
  });
}

export function claimOf(text: string): Claim {
  const terms: string[] = [];
  const specifics: string[] = [];
  let negations = 0;
  claimWords(text).forEach((token, index, tokens) => {
    const word = withoutCase(token);
    const named = word !== token && token !== 'I' && word !== 'user' && !SENTENCE_END.test(tokens[index - 1] ?? '.');
    if (NEGATIONS.has(word) || DISLIKES.has(word)) negations++;
    if (SENTENCE_END.test(token) || NEGATIONS.has(word) || (FILLER.has(word) && !named)) return;
    const root = DISLIKES.has(word) ? 'like' : stem(word);
    const term = named ? root : (SYNONYMS.get(root) ?? root);
    terms.push(term);
    if (named || SPECIFICS.has(term) || /[\p{N}\p{S}#-]/u.test(term)) specifics.push(term);
    // Where the negation falls matters once there are two things that it could fall on.
    if (term === 'but') terms.push(`after ${negations} negations`);
  });
  if (terms.length === 0) terms.push(text);
  return {
    terms,
    specifics,
    negations,
    plain: terms.length <= PLAIN_TERMS && !OTHER_SCRIPT.test(text),
    tongue: tongueOf(text),
  };
}

export function digest(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 22);
}

/** Equal for two texts that differ only in filler, inflection and common synonyms. */
export function claimDigest(text: string): string {
  const { terms, negations } = claimOf(text);
  return digest(`${negations} ${terms.join(' ')}`);
}

/** Stemming leaves `allergic` and `allergy` a letter apart. */
function has({ terms }: Claim, term: string): boolean {
  return terms.some(
    (own) => own === term || (Math.min(own.length, term.length) >= 6 && (own === `${term}i` || term === `${own}i`)),
  );
}

function lacking(claim: Claim, terms: readonly string[]): string[] {
  return terms.filter((term) => !has(claim, term));
}

function keepsSpecifics(one: Claim, other: Claim): boolean {
  return lacking(one, other.specifics).length === 0 && lacking(other, one.specifics).length === 0;
}

/** The places at which two claims of one shape differ; null if their shapes do. */
function differingPlaces(one: Claim, other: Claim): number[] | null {
  if (one.terms.length !== other.terms.length) return null;
  return one.terms.flatMap((term, place) => (term === other.terms[place] ? [] : [place]));
}

/** The same sentence with another filling: "plays cello" and "plays oboe", or "tabs to spaces" and "spaces to tabs". */
function isMinimalPair(one: Claim, other: Claim): boolean {
  const places = differingPlaces(one, other);
  if (places === null || places.length === 0) return false;
  return places.length === 1 || (places.length === 2 && one.terms.length > 2);
}

/** Whether two claims could be one, as far as their words can tell. An embedding has the last word. */
export function mayRepeat(candidate: Claim, earlier: Claim): boolean {
  return (
    candidate.plain &&
    earlier.plain &&
    candidate.negations === earlier.negations &&
    keepsSpecifics(candidate, earlier) &&
    !isMinimalPair(candidate, earlier)
  );
}

const numbersOf = ({ terms }: Claim): string => terms.join(' ').match(/\d+/g)?.sort().join() ?? '';

const denies = ({ negations, terms }: Claim): boolean =>
  negations > 0 || terms.some((term) => FOREIGN_NEGATIONS.has(term));

/** With too few stop words to tell a language by, it is enough that they have only names and numbers in common. */
function inTwoLanguages(one: Claim, other: Claim): boolean {
  const [first, second] = [one.tongue.languages, other.tongue.languages];
  if (first.length + second.length > 0) return !first.some((language) => second.includes(language));
  const shared = one.terms.filter((term) => has(other, term));
  const bothEnglish = one.tongue.isSure && other.tongue.isSure;
  return (
    !bothEnglish &&
    shared.length < Math.min(one.terms.length, other.terms.length) / 2 &&
    shared.every((term) => one.specifics.includes(term))
  );
}

/** Whether two claims could be one fact in two languages. Only their numbers and negations can be compared. */
export function mayTranslate(one: Claim, other: Claim): boolean {
  return (
    inTwoLanguages(one, other) &&
    Math.max(one.terms.length, other.terms.length) <= PLAIN_TERMS &&
    denies(one) === denies(other) &&
    numbersOf(one) === numbersOf(other)
  );
}

export function repeats(candidate: Claim, earlier: Claim, as: 'known' | 'rejected', similarity: number): boolean {
  if (!mayRepeat(candidate, earlier)) return false;
  const added = lacking(earlier, candidate.terms).length;
  const dropped = lacking(candidate, earlier.terms).length;
  if (added === 0 && dropped === 0) return similarity >= SAME_FROM.rejected;
  // More detail about something known is news.
  if (as === 'known') return dropped > 0 && similarity >= SAME_FROM.known;
  const narrow = dropped === 0 || (added === 1 && dropped === 1);
  return similarity >= (narrow ? SAME_FROM.narrowly : SAME_FROM.rejected);
}
