export {
  type Claim,
  claimDigest,
  claimOf,
  digest,
  DIGEST_VERSION,
  mayContradict,
  mayRepeat,
  repeats,
} from './claim.ts';
export { fold } from './fold.ts';
export { type Keywords, keywordsOf, usesOf } from './keywords.ts';
export { findQuote, phraseTest, splitAtPhrase, type TextTest } from './quote.ts';
export {
  isContentTerm,
  joinedTermsOf,
  MARK,
  searchableText,
  termOverlap,
  TERMS_VERSION,
  termsOf,
  withoutCitations,
} from './terms.ts';
export { partsOfWord, tokensIn } from './tokens.ts';
export { FRAMING_WORDS, MONTHS, TIME_WORDS, WEEKDAYS } from './vocabulary.ts';
