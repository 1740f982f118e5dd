import { isContentTerm, termsOf, withoutCitations } from './terms.ts';
import { FILLER, stem, SYNONYMS } from './vocabulary.ts';

const TOO_SHORT_TO_TELL = /^[a-z]{1,2}$|^\d$/;
/** What any statement about a person is made with. */
const STOCK = new Set([...[...FILLER, 'use'].map(stem), ...SYNONYMS.keys(), ...SYNONYMS.values()]);

/** The words by which a copy of a text can be recognised. */
export function tellingWordsOf(text: string): Set<string> {
  return new Set(
    termsOf(withoutCitations(text)).filter((term) => isContentTerm(term) && !TOO_SHORT_TO_TELL.test(term)),
  );
}

/** Those of them that a model would not add of its own accord in wording a memory. */
export function subjectWordsOf(text: string): Set<string> {
  return tellingWordsOf(text).difference(STOCK);
}
