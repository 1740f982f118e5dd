export { type Claim, claimDigest, claimOf, digest, DIGEST_VERSION, mayRepeat, mayTranslate, repeats } from './claim.ts';
export { fold } from './fold.ts';
export { type Keywords, keywordsOf, usesOf } from './keywords.ts';
export { type Language, LANGUAGES, type Tongue, tongueOf } from './languages.ts';
export { findQuote, phraseTest, splitAtPhrase, type TextTest } from './quote.ts';
export { subjectWordsOf, tellingWordsOf } from './telling-words.ts';
export {
  contentTest,
  isContentTerm,
  joinedTermsOf,
  MARK,
  searchableText,
  stemsOf,
  termOverlap,
  TERMS_VERSION,
  termsOf,
  WISH_TERM,
  withoutCitations,
} from './terms.ts';
export { partsOfWord, tokensIn } from './tokens.ts';
export { FRAMING_WORDS, MONTHS, SURVEYING_WORDS, WEEKDAYS } from './vocabulary.ts';
export { holdsKey, nameKey, type Written, writtenWords } from './written.ts';
