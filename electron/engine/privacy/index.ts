export { citePrivateLenders, inLendersProject, type Written } from './borrowed.ts';
export { keepPrivateOnMove, markedIf, privacyFeature } from './marks.ts';
export { hiddenSeqs } from './searching.ts';
