import { MARK, type Tongue, tongueOf } from '../../text/index.ts';
import type { WordSet } from './word-evidence.ts';

/** What only a block's own terms can tell, in their order. */
export interface Phrasing {
  terms: string;
  /** The cue's words that it has in a question. */
  asked: WordSet;
  inCuesLanguage: boolean;
}

const CHARS_READ = 4000;

function inQuestion(terms: string, term: string): boolean {
  const at = terms.lastIndexOf(` ${term} `);
  const question = at < 0 ? -1 : terms.indexOf(MARK.question, at);
  return question >= 0 && !terms.slice(at, question).includes(MARK.stop);
}

/** English keeps its stop words among its terms, and another language has its stems there. */
function isIn({ isEnglish, languages }: Tongue, terms: string): boolean {
  if (languages.length > 0) return languages.some((language) => terms.includes(` ${language}#`));
  return isEnglish === (tongueOf(terms).isEnglish && !/ [a-z]{2}#\S/.test(terms));
}

/** With no `tongue`, its language is not looked at. */
export function phrasingOf(allTerms: string, cueTerms: readonly string[], tongue: Tongue | null): Phrasing {
  const terms = allTerms.slice(0, CHARS_READ);
  const asks = terms.includes(MARK.question);
  return {
    terms,
    asked: asks ? cueTerms.reduce((set, term, bit) => set | (Number(inQuestion(terms, term)) << bit), 0) : 0,
    inCuesLanguage: tongue === null || isIn(tongue, allTerms),
  };
}
