export { keepPrivateOnMove, markedIf, privacyFeature } from './marks.ts';
export { hiddenSeqs } from './searching.ts';
