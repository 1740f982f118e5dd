import { basename, join } from 'node:path';
import type { ModelsStatus } from '#shared/api/models.ts';
import { type Failure, ReverieError, toFailure } from '#shared/errors.ts';
import { type AddedProvider, CLAUDE, LOCAL, PRESETS, type Role, splitRef } from '#shared/providers.ts';
import type { Settings } from '#shared/settings.ts';
import { keyNeededBy } from '../../adapters/model-servers/index.ts';
import type { LanguageModel, ModelInfo } from '../../engine/ports/language-model.ts';
import type { KeyStore } from '../wiring/keys.ts';
import { ANTHROPIC_URL, baseUrlOf, environmentKeyFor, keySlotOf } from './addresses.ts';
import { type Listings, openListings } from './listings.ts';
import { SavedKey } from './saved-key.ts';
import { Service, type ServiceConfig } from './service.ts';

export interface RegistryOptions {
  env: NodeJS.ProcessEnv;
  keys: KeyStore;
  modelsFolder: string;
  settings: () => Settings;
  openLocal: (choice: string) => LanguageModel | ReverieError;
  onChange: () => void;
}

export const LOCAL_TITLE = 'This machine';
const NO_KEY = keyNeededBy('Claude');
const NONE_CHOSEN = new ReverieError('no-model', 'No local chat model has been chosen. Get one in Settings.');
/** Any figure would do: nothing is ever sent. */
const NOMINAL_CONTEXT_TOKENS = 8192;

export function unknownProvider(name: string): ReverieError {
  return new ReverieError(
    'no-model',
    `There is no provider "${name}". Choose another model, or add it in Settings; "reverie providers list" names them.`,
  );
}

/** A chosen model that is gone or damaged says so in the chat, where answering without it would hide the fault. */
function failing(error: ReverieError, source: NonNullable<ModelInfo['source']>): LanguageModel {
  const info = {
    model: source.name,
    contextTokens: NOMINAL_CONTEXT_TOKENS,
    usdPerMillion: { input: 0, output: 0 },
    web: false,
  };
  return {
    describe: () => ({ ...info, source, onMachine: true, problem: toFailure(error) }),
    generate: () => Promise.reject(error),
  };
}

/** Every provider that the settings name now, and which of their models each role has. */
export class Registry {
  readonly listings: Listings;
  readonly #options: RegistryOptions;
  readonly #keys = new Map<string | undefined, SavedKey>();
  /** By all of their settings, since what one has learnt of its server holds only for those. */
  readonly #services = new Map<string, Service>();

  constructor(options: RegistryOptions) {
    this.#options = options;
    this.listings = openListings(join(options.modelsFolder, '.listings'), options.onChange);
  }

  #service(config: ServiceConfig, slot: string | undefined, environmentKey: string | undefined): Service {
    const key = this.#keys.get(slot) ?? new SavedKey(this.#options.keys, slot, environmentKey);
    const service = this.#services.get(JSON.stringify(config)) ?? new Service(config, key, this.listings);
    this.#keys.set(slot, key);
    this.#services.set(JSON.stringify(config), service);
    return service;
  }

  /** Anthropic, or the server at `baseUrl`. */
  claude(): Service {
    const { env } = this.#options;
    const settings = this.#options.settings();
    const baseUrl = baseUrlOf(settings, env);
    const elsewhere = baseUrl !== ANTHROPIC_URL;
    const config = {
      name: CLAUDE,
      title: settings.baseUrl === null ? 'Anthropic' : new URL(settings.baseUrl).host,
      api: 'anthropic',
      baseUrl,
      preset: null,
      remote: false,
      workspaceId: settings.workspaceId,
      contextTokens: elsewhere ? (settings.serverContextTokens ?? undefined) : undefined,
    } as const;
    return this.#service(config, undefined, env.ANTHROPIC_API_KEY);
  }

  /** Whether Claude has a key, or a server that may need none. */
  hasClaude(): boolean {
    const { key, config } = this.claude();
    return key.source() !== null || config.baseUrl !== ANTHROPIC_URL;
  }

  /** It need not be in the settings yet. */
  serviceFor(name: string, added: AddedProvider): Service {
    const title = name === added.preset ? PRESETS[added.preset].title : name;
    return this.#service(
      { ...added, name, title },
      keySlotOf(name, added),
      environmentKeyFor(added, this.#options.env),
    );
  }

  added(): Service[] {
    return Object.entries(this.#options.settings().providers).map(([name, added]) => this.serviceFor(name, added));
  }

  find(name: string): Service | undefined {
    return name === CLAUDE ? this.claude() : this.added().find(({ config }) => config.name === name);
  }

  /** Gives why Claude's key cannot be read, if it cannot. Another's shows at its first call, as a missing key. */
  async refreshKeys(): Promise<Failure | null> {
    const [problem] = await Promise.all([this.claude(), ...this.added()].map(({ key }) => key.refresh()));
    return problem ?? null;
  }

  localRef(): string | null {
    const { localModel } = this.#options.settings();
    return localModel === null ? null : `${LOCAL}/${basename(localModel)}`;
  }

  #local(ref: string): LanguageModel {
    const { localModel } = this.#options.settings();
    const source = { ref, title: LOCAL_TITLE, name: ref.slice(LOCAL.length + 1) };
    if (localModel === null) return failing(NONE_CHOSEN, source);
    if (ref !== this.localRef())
      return failing(
        new ReverieError('no-model', `${source.name} is not the local model now. Choose ${this.localRef() ?? ''}.`),
        source,
      );
    const opened = this.#options.openLocal(localModel);
    if (opened instanceof ReverieError) return failing(opened, source);
    return {
      describe: (role) => ({ ...opened.describe(role), source, onMachine: true }),
      generate: (request, options) => opened.generate(request, options),
    };
  }

  /** The model that `PROVIDER/MODEL` names, for every role. One that cannot be had says why, and never stands in another. */
  model(ref: string): LanguageModel {
    const { provider, model } = splitRef(ref) ?? { provider: '', model: ref };
    if (provider === LOCAL) return this.#local(`${LOCAL}/${model}`);
    const service = this.find(provider) ?? (provider === 'anthropic' ? this.claude() : undefined);
    if (service) return service.model(model, this.#options.settings().modelDetails[`${service.config.name}/${model}`]);
    const error = provider
      ? unknownProvider(provider)
      : new ReverieError(
          'invalid-input',
          `Name a model as PROVIDER/MODEL, not as "${ref}". "reverie providers list" has them.`,
        );
    return failing(error, { ref, title: provider, name: model });
  }

  /** A role's setting is one of Claude's models, whose own name may hold a slash, unless it begins with a provider's. */
  refIn(setting: string): string {
    const provider = splitRef(setting)?.provider ?? '';
    return provider === LOCAL || this.find(provider) ? setting : `${CLAUDE}/${setting}`;
  }

  /** `auto` never picks a local model: that takes gigabytes of memory, so the user has to ask for it. */
  roles(): Record<Role, string> | null {
    const settings = this.#options.settings();
    const { brain } = settings;
    const named = (role: Role): string | null => {
      if (brain === 'local' || brain === 'none') return brain === 'local' ? this.localRef() : null;
      const ref = this.refIn(settings[`${role}Model`]);
      return splitRef(ref)?.provider === CLAUDE && brain === 'auto' && !this.hasClaude() ? null : ref;
    };
    const chat = named('chat');
    return chat === null
      ? null
      : { chat, consolidation: named('consolidation') ?? chat, dream: named('dream') ?? chat };
  }

  languageModel(): LanguageModel | null {
    const roles = this.roles();
    return (
      roles && {
        describe: (role) => this.model(roles[role]).describe(role),
        generate: (request, options) => this.model(roles[request.role]).generate(request, options),
      }
    );
  }

  brain(): ModelsStatus['brain'] {
    const { brain, localModel } = this.#options.settings();
    const ref = this.roles()?.chat;
    if (ref === undefined)
      return brain === 'local'
        ? { kind: brain, model: null, problem: toFailure(NONE_CHOSEN) }
        : { kind: 'none', model: null, problem: null };
    const { model, problem = null } = this.model(ref).describe('chat');
    const provider = splitRef(ref)?.provider;
    if (provider === LOCAL) return { kind: 'local', model: localModel, problem };
    if (provider !== CLAUDE) return { kind: 'provider', model: ref, problem };
    return { kind: 'claude', model, problem: this.hasClaude() ? problem : toFailure(NO_KEY) };
  }
}
