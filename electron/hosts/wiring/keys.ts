import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import writeFileAtomic from 'write-file-atomic';
import { decodeText } from '../../adapters/system/text.ts';

export interface KeyStore {
  read(): Promise<string | null>;
  write(key: string | null): Promise<void>;
}

/** Where there is no keychain: a file that only the user can read. */
export function keyFile(file: string): KeyStore {
  return {
    read: async () => (existsSync(file) ? decodeText(await readFile(file)).trim() || null : null),
    write: (key) => (key === null ? rm(file, { force: true }) : writeFileAtomic(file, key, { mode: 0o600 })),
  };
}
