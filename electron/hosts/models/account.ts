import type { KeyStatus, RemoteModel } from '#shared/api/models.ts';
import { hasCode, toFailure, type Failure } from '#shared/errors.ts';
import type { Settings } from '#shared/settings.ts';
import { createClaude, listClaudeModels } from '../../adapters/anthropic/index.ts';
import type { LanguageModel } from '../../engine/ports/language-model.ts';
import type { KeyStore } from '../wiring/keys.ts';

const ANTHROPIC_URL = 'https://api.anthropic.com';

/** The key and the address of the Messages API. The key leaves this object only in a request to that address. */
export class Account {
  readonly #keys: KeyStore;
  readonly #settings: () => Settings;
  readonly #environmentKey: string | null;
  readonly #environmentUrl: string | null;
  #savedKey: string | null = null;

  constructor(keys: KeyStore, env: NodeJS.ProcessEnv, settings: () => Settings) {
    this.#keys = keys;
    this.#settings = settings;
    this.#environmentKey = unlessBlank(env.ANTHROPIC_API_KEY);
    this.#environmentUrl = unlessBlank(env.ANTHROPIC_BASE_URL);
  }

  /** Another process may have saved or cleared the key. A locked keychain is told of, but stops nothing else. */
  async refresh(): Promise<Failure | null> {
    try {
      this.#savedKey = await this.#keys.read();
      return null;
    } catch (error) {
      const message = `The saved API key cannot be read (${toFailure(error).message}). Enter it again in Settings.`;
      return { code: 'no-key', message };
    }
  }

  keyStatus(): KeyStatus {
    if (this.#savedKey !== null) return { source: 'saved' };
    return { source: this.#environmentKey === null ? null : 'environment' };
  }

  /** Whether there is a key, or a server that may need none. */
  isSetUp(): boolean {
    return this.#key() !== null || this.#baseUrl() !== ANTHROPIC_URL;
  }

  claude(): LanguageModel {
    const { chatModel, consolidationModel, dreamModel, serverContextTokens } = this.#settings();
    return createClaude({
      apiKey: this.#key(),
      baseUrl: this.#baseUrl(),
      models: { chat: chatModel, consolidation: consolidationModel, dream: dreamModel },
      contextTokens: this.#baseUrl() === ANTHROPIC_URL ? undefined : (serverContextTokens ?? undefined),
    });
  }

  listModels(apiKey = this.#key()): Promise<RemoteModel[]> {
    return listClaudeModels({ apiKey, baseUrl: this.#baseUrl() });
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
    await this.#keys.write(key);
    this.#savedKey = key;
    return problem;
  }

  async clearKey(): Promise<void> {
    await this.#keys.write(null);
    this.#savedKey = null;
  }

  /** What was typed into Settings is the more recent wish, so it outranks the environment. */
  #key(): string | null {
    return this.#savedKey ?? this.#environmentKey;
  }

  #baseUrl(): string {
    return (this.#settings().baseUrl ?? this.#environmentUrl ?? ANTHROPIC_URL).replace(/\/+$/, '');
  }
}

function unlessBlank(value = ''): string | null {
  return value.trim() === '' ? null : value.trim();
}
