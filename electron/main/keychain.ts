import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { safeStorage } from 'electron';
import writeFileAtomic from 'write-file-atomic';
import { toFailure } from '#shared/errors.ts';
import type { KeyStore } from '../hosts/wiring/index.ts';

/** Keeps the key encrypted by the system. Undefined where the system cannot, which leaves it to the engine's own file. */
export async function openKeychain(file: string): Promise<KeyStore | undefined> {
  if (!(await safeStorage.isAsyncEncryptionAvailable())) return undefined;
  // That backend's password is the same on every machine.
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return undefined;

  async function write(key: string | null): Promise<void> {
    if (key === null) return rm(file, { force: true });
    await mkdir(dirname(file), { recursive: true, mode: 0o700 });
    await writeFileAtomic(file, await safeStorage.encryptStringAsync(key), { mode: 0o600 });
  }

  async function read(): Promise<string | null> {
    if (!existsSync(file)) return null;
    try {
      const { result, shouldReEncrypt } = await safeStorage.decryptStringAsync(await readFile(file));
      if (shouldReEncrypt) await write(result);
      return result;
    } catch (error) {
      // The data folder came from another machine, or the keychain was reset. Settings asks for the key again.
      console.warn(`The saved key cannot be read. ${toFailure(error).message}`);
      return null;
    }
  }

  return { read, write };
}
