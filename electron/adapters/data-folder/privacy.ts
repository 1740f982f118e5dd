import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { systemCode } from '../system/index.ts';
import { writing } from './errors.ts';
import { createPrivate, namesIn, PRIVATE } from './files.ts';

const OTHERS = 0o077;
const STICKY = 0o1000;
const MADE_BEFORE_THE_STORE = ['config.json', 'models', 'api-key', 'logs'];

/** Windows has no such modes: a folder there takes the permissions of the user's profile. */
export function isExposed(path: string): boolean {
  return process.platform !== 'win32' && existsSync(path) && (statSync(path).mode & OTHERS) !== 0;
}

/** A folder that is somebody else's, or everybody's as /tmp is, is left alone. */
export function closeToOthers(path: string): void {
  if (!isExposed(path)) return;
  const { mode, uid } = statSync(path);
  if (uid === process.getuid?.() && (mode & STICKY) === 0) writing(path, () => chmodSync(path, mode & PRIVATE.folder));
}

export function makeFolder(folder: string): void {
  writing(folder, () => mkdirSync(folder, { recursive: true, mode: PRIVATE.folder }));
}

/** SQLite would make the store readable by all. Its other files copy the mode that it finds. */
export function prepareFolders(home: string, storeFile: string): void {
  makeFolder(home);
  makeFolder(dirname(storeFile));
  if (existsSync(storeFile)) return;
  // A folder with other things in it is not Reverie's to change.
  if (namesIn(home).every((name) => MADE_BEFORE_THE_STORE.includes(name))) closeToOthers(home);
  writing(storeFile, () => {
    try {
      createPrivate(storeFile);
    } catch (error) {
      if (systemCode(error) !== 'EEXIST') throw error;
    }
  });
}
