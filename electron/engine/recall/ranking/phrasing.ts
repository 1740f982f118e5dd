import { MARK, termsOf, TIME_WORDS } from '../../text/index.ts';
import type { WordSet } from './word-evidence.ts';

/** What only a block's own terms can tell, in their order. */
export interface Phrasing {
  terms: string;
  asks: boolean;
  /** The cue's words that it has in a question. */
  asked: WordSet;
  saysWhen: boolean;
  /** It speaks more of the listener than of the speaker. */
  addresses: boolean;
}

const CHARS_READ = 4000;
const anyOf = (terms: readonly string[]): RegExp => new RegExp(` (?:${terms.join('|')})(?= )`, 'g');
const TIME = anyOf(termsOf(TIME_WORDS).filter((term) => term !== 'may'));
const SPEAKER = anyOf(['i', 'me', 'my', 'we', 'our']);
const LISTENER = anyOf(['you', 'your']);

function inQuestion(terms: string, term: string): boolean {
  const at = terms.lastIndexOf(` ${term} `);
  const question = at < 0 ? -1 : terms.indexOf(MARK.question, at);
  return question >= 0 && !terms.slice(at, question).includes(MARK.stop);
}

export function phrasingOf(allTerms: string, cueTerms: readonly string[]): Phrasing {
  const terms = allTerms.slice(0, CHARS_READ);
  const count = (pattern: RegExp): number => terms.match(pattern)?.length ?? 0;
  const asks = terms.includes(MARK.question);
  return {
    terms,
    asks,
    asked: asks ? cueTerms.reduce((set, term, bit) => set | (Number(inQuestion(terms, term)) << bit), 0) : 0,
    saysWhen: terms.search(TIME) >= 0,
    addresses: count(LISTENER) > count(SPEAKER),
  };
}
