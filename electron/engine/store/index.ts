export { explainStoreError } from './errors.ts';
export { nextCount, readMark, writeMark } from './marks.ts';
export { openDatabase } from './open.ts';
export { createStore, type Store } from './store.ts';
