export { backUpNow, copyStore, keepBackup, type Keeping, vacuum } from './backups.ts';
export { explainStoreError, notAStore, tooNew } from './errors.ts';
export { nextCount, readMark, writeMark } from './marks.ts';
export { checkFormat } from './migrate.ts';
export { MIGRATIONS } from './migrations/index.ts';
export { openDatabase, openStore } from './open.ts';
export { createStore, type Store } from './store.ts';
