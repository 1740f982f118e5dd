import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KeyStatus, RemoteModel } from '#shared/api/models.ts';
import { hasCode, toFailure, type Failure } from '#shared/errors.ts';
import type { Settings } from '#shared/settings.ts';
import { createClaude, listClaudeModels, newServerNotes, type ServerNotes } from '../../adapters/anthropic/index.ts';
import type { LanguageModel } from '../../engine/ports/language-model.ts';
import type { KeyStore } from '../wiring/keys.ts';

export const ANTHROPIC_URL = 'https://api.anthropic.com';
/** A keychain may be waiting for the user to answer its prompt, and nothing but a call to the model waits with it. */
const KEY_PATIENCE_MS = 250;

/** The key and the address of the Messages API. The key leaves this object only in a request to that address. */
export class Account {
  readonly #keys: KeyStore;
  readonly #settings: () => Settings;
  readonly #environmentKey: string | null;
  readonly #env: NodeJS.ProcessEnv;
  readonly #notes = new Map<string, ServerNotes>();
  #savedKey: string | null = null;
  /** The read of the saved key that has not ended yet. */
  #reading: Promise<Failure | null> | null = null;
  /** Set while that read is taking long, which it does only where there is a key to unlock. */
  #unlocking = false;
  #writes = 0;

  constructor(keys: KeyStore, env: NodeJS.ProcessEnv, settings: () => Settings) {
    this.#keys = keys;
    this.#settings = settings;
    this.#environmentKey = unlessBlank(env.ANTHROPIC_API_KEY);
    this.#env = env;
  }

  /** Another process may have saved or cleared the key. A locked keychain is told of, but stops nothing else. */
  async refresh(): Promise<Failure | null> {
    if (this.#unlocking) return null;
    this.#reading ??= this.#read().finally(() => {
      this.#reading = null;
      this.#unlocking = false;
    });
    const problem = await Promise.race([this.#reading, sleep(KEY_PATIENCE_MS, 'slow' as const, { ref: false })]);
    if (problem !== 'slow') return problem;
    this.#unlocking = true;
    return null;
  }

  async #read(): Promise<Failure | null> {
    const writes = this.#writes;
    try {
      const key = await this.#keys.read();
      if (writes === this.#writes) this.#savedKey = key;
      return null;
    } catch (error) {
      const message = `The saved API key cannot be read (${toFailure(error).message}). Enter it again in Settings.`;
      return { code: 'no-key', message };
    }
  }

  keyStatus(): KeyStatus {
    if (this.#savedKey !== null || this.#unlocking) return { source: 'saved' };
    return { source: this.#environmentKey === null ? null : 'environment' };
  }

  /** Whether there is a key, or a server that may need none. */
  isSetUp(): boolean {
    return this.keyStatus().source !== null || this.#baseUrl() !== ANTHROPIC_URL;
  }

  claude(): LanguageModel {
    const claude = this.#claudeNow();
    if (!this.#unlocking) return claude;
    return {
      describe: (role) => claude.describe(role),
      generate: async (request, options) => {
        options?.onLocked?.(true);
        await this.#unlocked(options?.signal);
        options?.onLocked?.(false);
        return this.#claudeNow().generate(request, options);
      },
    };
  }

  /** Ends early if the signal fires, which leaves it to the call to say that it was cancelled. */
  async #unlocked(signal?: AbortSignal): Promise<void> {
    if (!signal?.aborted) await Promise.race([this.#reading, ...(signal ? [once(signal, 'abort')] : [])]);
  }

  #claudeNow(): LanguageModel {
    const { chatModel, consolidationModel, dreamModel, serverContextTokens, workspaceId } = this.#settings();
    const baseUrl = this.#baseUrl();
    const notes = this.#notes.get(baseUrl) ?? newServerNotes();
    this.#notes.set(baseUrl, notes);
    return createClaude({
      apiKey: this.#key(),
      baseUrl,
      workspaceId,
      notes,
      models: { chat: chatModel, consolidation: consolidationModel, dream: dreamModel },
      contextTokens: baseUrl === ANTHROPIC_URL ? undefined : (serverContextTokens ?? undefined),
    });
  }

  async listModels(newKey?: string): Promise<RemoteModel[]> {
    if (newKey === undefined) await this.#unlocked();
    const { workspaceId } = this.#settings();
    return listClaudeModels({ apiKey: newKey ?? this.#key(), baseUrl: this.#baseUrl(), workspaceId });
  }

  /** A key that the service refuses never replaces one that works. Being offline is no reason to lose one. */
  async saveKey(key: string): Promise<Failure | null> {
    const problem = await this.listModels(key).then(
      () => null,
      (error: unknown) => {
        if (hasCode(error, 'bad-key')) throw error;
        return toFailure(error);
      },
    );
    await this.#write(key);
    return problem;
  }

  clearKey(): Promise<void> {
    return this.#write(null);
  }

  async #write(key: string | null): Promise<void> {
    await this.#keys.write(key);
    this.#writes++;
    this.#savedKey = key;
    this.#unlocking = false;
  }

  /** What was typed into Settings is the more recent wish, so it outranks the environment. */
  #key(): string | null {
    return this.#savedKey ?? this.#environmentKey;
  }

  #baseUrl(): string {
    return baseUrlOf(this.#settings(), this.#env);
  }
}

export function baseUrlOf({ baseUrl }: Settings, env: NodeJS.ProcessEnv): string {
  return (baseUrl ?? unlessBlank(env.ANTHROPIC_BASE_URL) ?? ANTHROPIC_URL).replace(/\/+$/, '');
}

function unlessBlank(value = ''): string | null {
  return value.trim() === '' ? null : value.trim();
}
