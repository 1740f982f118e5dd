import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KeyStatus } from '#shared/api/models.ts';
import { type Failure, hasCode, toFailure } from '#shared/errors.ts';
import type { LanguageModel } from '../../engine/ports/language-model.ts';
import type { KeyStore } from '../wiring/keys.ts';

/** A keychain may be waiting for the user to answer its prompt, and nothing but a call to the model waits with it. */
const KEY_PATIENCE_MS = 250;

/** One provider's key: the one that was saved, or else the one in the environment. */
export class SavedKey {
  readonly #keys: KeyStore;
  readonly #slot: string | undefined;
  readonly #environmentKey: string | null;
  #savedKey: string | null = null;
  #everRead = false;
  /** The read of the saved key that has not ended yet. */
  #reading: Promise<Failure | null> | null = null;
  /** Set while that read is taking long, which it does only where there is a key to unlock. */
  #unlocking = false;
  #writes = 0;

  constructor(keys: KeyStore, slot: string | undefined, environmentKey: string | undefined) {
    this.#keys = keys;
    this.#slot = slot;
    this.#environmentKey = unlessBlank(environmentKey);
  }

  /** Another process may have saved or cleared the key. A locked keychain is told of, but stops nothing else. */
  async refresh(): Promise<Failure | null> {
    if (this.#unlocking) return null;
    this.#reading ??= this.#read().finally(() => {
      this.#reading = null;
      this.#unlocking = false;
      this.#everRead = true;
    });
    const problem = await Promise.race([this.#reading, sleep(KEY_PATIENCE_MS, 'slow' as const, { ref: false })]);
    if (problem !== 'slow') return problem;
    this.#unlocking = true;
    return null;
  }

  async #read(): Promise<Failure | null> {
    const writes = this.#writes;
    try {
      const key = await this.#keys.read(this.#slot);
      if (writes === this.#writes) this.#savedKey = key;
      return null;
    } catch (error) {
      const message = `The saved API key cannot be read (${toFailure(error).message}). Enter it again in Settings.`;
      return { code: 'no-key', message };
    }
  }

  source(): KeyStatus['source'] {
    if (this.#savedKey !== null || this.#unlocking) return 'saved';
    return this.#environmentKey === null ? null : 'environment';
  }

  /** What was typed into Settings is the more recent wish, so it outranks the environment. */
  value(): string | null {
    return this.#savedKey ?? this.#environmentKey;
  }

  /** Ends early if the signal fires, which leaves it to the call to say that it was cancelled. */
  async unlocked(signal?: AbortSignal): Promise<void> {
    if (!this.#everRead) await this.refresh();
    if (!signal?.aborted) await Promise.race([this.#reading, ...(signal ? [once(signal, 'abort')] : [])]);
  }

  /** A model whose calls wait for the keychain. */
  lendTo(open: (key: string | null) => LanguageModel): LanguageModel {
    return {
      describe: (role) => open(this.value()).describe(role),
      generate: async (request, options) => {
        if (!this.#everRead) await this.refresh();
        if (this.#unlocking) {
          options?.onLocked?.(true);
          await this.unlocked(options?.signal);
          options?.onLocked?.(false);
        }
        return open(this.value()).generate(request, options);
      },
    };
  }

  async write(key: string | null): Promise<void> {
    await this.#keys.write(key, this.#slot);
    this.#writes++;
    this.#savedKey = key;
    this.#unlocking = false;
    this.#everRead = true;
  }
}

/** A key that the service refuses never replaces one that works. Being offline is no reason to lose one. */
export function unlessRefused(check: Promise<unknown>): Promise<Failure | null> {
  return check.then(
    () => null,
    (error: unknown) => {
      if (hasCode(error, 'bad-key')) throw error;
      return toFailure(error);
    },
  );
}

export function unlessBlank(value = ''): string | null {
  return value.trim() === '' ? null : value.trim();
}
