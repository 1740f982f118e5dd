export { citePrivateLenders, inLendersProject, tellsOfWhatIsApart, type Written } from './borrowed.ts';
export { keepPrivateOnMove, markedIf, privacyFeature } from './marks.ts';
export { privateWordsIn } from './outgoing.ts';
export { hiddenSeqs } from './searching.ts';
