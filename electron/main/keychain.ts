import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dialog, safeStorage } from 'electron';
import pRetry from 'p-retry';
import writeFileAtomic from 'write-file-atomic';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { troubleNoter } from '../hosts/machine/troubles.ts';
import { fileOfSlot, keyFile, type KeyStore } from '../hosts/wiring/keys.ts';
import type { Paths } from '../hosts/wiring/paths.ts';

/** As a keyring is just after logging in. */
const PASSING = /temporarily unavailable/i;

/**
 * Keeps the key encrypted by the system or, if that refuses and the user agrees, in the engine's own file. The keychain
 * may prompt, so it is touched only when there is a key to read or save. Undefined where it would protect nothing.
 */
export function openKeychain(paths: Paths): KeyStore | undefined {
  // That backend's password is the same on every machine.
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return undefined;
  const inSlot = (slot?: string): KeyStore =>
    openKey({ ...paths, keyFile: fileOfSlot(paths.keyFile, slot) }, fileOfSlot(paths.encryptedKeyFile, slot));
  return { read: (slot) => inSlot(slot).read(), write: (key, slot) => inSlot(slot).write(key) };
}

function openKey(paths: Pick<Paths, 'home' | 'keyFile'>, file: string): KeyStore {
  const plain = keyFile(paths.keyFile);
  const note = troubleNoter(paths.home);

  async function ask<Answer>(request: () => Promise<Answer>): Promise<Answer | Error> {
    const answer = await pRetry(request, {
      retries: 4,
      minTimeout: 200,
      shouldRetry: ({ error }) => PASSING.test(error.message),
    }).catch((error: unknown) => new Error(toFailure(error).message));
    note('keychain', answer instanceof Error);
    return answer;
  }

  /** Returns the keychain's refusal, if any. */
  async function encrypt(key: string): Promise<Error | null> {
    const encrypted = await ask(() => safeStorage.encryptStringAsync(key));
    if (encrypted instanceof Error) return encrypted;
    await writeFileAtomic(file, encrypted, { mode: 0o600 });
    return null;
  }

  async function write(key: string | null): Promise<void> {
    await mkdir(paths.home, { recursive: true, mode: 0o700 });
    if (key !== null) {
      const refusal = await encrypt(key);
      if (refusal === null) return plain.write(null);
      await agreeToFile(refusal, paths.keyFile);
    }
    await plain.write(key);
    await rm(file, { force: true });
    note('keychain', false);
  }

  async function read(): Promise<string | null> {
    if (!existsSync(file)) return plain.read();
    const encrypted = await readFile(file);
    const decrypted = await ask(() => safeStorage.decryptStringAsync(encrypted));
    if (decrypted instanceof Error) {
      // The user said no, the data folder came from another machine, or the keychain was reset. Settings asks again.
      console.warn(`The saved key cannot be read. ${decrypted.message}`);
      return plain.read();
    }
    if (decrypted.shouldReEncrypt) await encrypt(decrypted.result);
    return decrypted.result;
  }

  return { read, write };
}

async function agreeToFile(refusal: Error, file: string): Promise<void> {
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    message: 'The keychain did not take the key.',
    detail: `${refusal.message}\n\nIt can be kept unencrypted in ${file}, which only your account can read.`,
    buttons: ['Keep It in a File', 'Cancel'],
    defaultId: 1,
    cancelId: 1,
  });
  if (response !== 0)
    throw new ReverieError(
      'cancelled',
      'The key was not saved. Restart Reverie and allow it the keychain, or keep the key in a file.',
    );
}
