import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { decodeText } from '../../adapters/system/text.ts';
import type { Paths } from './paths.ts';

/** A `slot` names another provider's key. With none, it is Anthropic's. */
export interface KeyStore {
  read(slot?: string): Promise<string | null>;
  write(key: string | null, slot?: string): Promise<void>;
}

export function fileOfSlot(file: string, slot: string | undefined): string {
  return slot === undefined ? file : `${file}.${slot}`;
}

/** For each key, a file that only the user can read. */
export function keyFile(first: string): KeyStore {
  return {
    async read(slot) {
      const file = fileOfSlot(first, slot);
      return existsSync(file) ? decodeText(await readFile(file)).trim() || null : null;
    },
    write(key, slot) {
      const file = fileOfSlot(first, slot);
      return key === null ? rm(file, { force: true }) : writeFileAtomic(file, key, { mode: 0o600 });
    },
  };
}

/** For a host with no keychain. A key that it replaces or removes must not live on in the app's. */
export function keysInFiles(paths: Pick<Paths, 'keyFile' | 'encryptedKeyFile'>): KeyStore {
  const plain = keyFile(paths.keyFile);
  return {
    ...plain,
    async write(key, slot) {
      await plain.write(key, slot);
      await rm(fileOfSlot(paths.encryptedKeyFile, slot), { force: true });
    },
  };
}
