import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { decodeText } from '../../adapters/system/text.ts';

/** A `slot` names another provider's key. With none, it is Anthropic's. */
export interface KeyStore {
  read(slot?: string): Promise<string | null>;
  write(key: string | null, slot?: string): Promise<void>;
}

export function fileOfSlot(file: string, slot: string | undefined): string {
  return slot === undefined ? file : `${file}.${slot}`;
}

/** Where there is no keychain: for each key, a file that only the user can read. */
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
