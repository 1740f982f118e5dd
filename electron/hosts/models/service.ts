import { type AddedProvider, costAt, type ModelDetails, type PresetName } from '#shared/providers.ts';
import { isSelfHosted, PRESETS } from '#shared/providers.ts';
import { createClaude, hasKnownPrice, listClaudeModels, newServerNotes } from '../../adapters/anthropic/index.ts';
import { LOCAL_WINDOW, localWindow, type Served, type ServedModel } from '../../adapters/model-servers/index.ts';
import type * as ChatCompletions from '../../adapters/openai/index.ts';
import type { LanguageModel, ModelInfo, ModelReply } from '../../engine/ports/language-model.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { distanceTo } from './addresses.ts';
import type { Listings } from './listings.ts';
import type { SavedKey } from './saved-key.ts';

export interface ServiceConfig extends AddedProvider {
  name: string;
  title: string;
  workspaceId?: string;
  contextTokens?: number;
}

/** Its SDK takes as long to load as the rest of a command, so only those who use it wait for it. */
const chatCompletions = (): Promise<typeof ChatCompletions> => import('../../adapters/openai/index.ts');

const FREE = { input: 0, output: 0 };
/** Low, so that a prompt fits. The user can say that it is more. */
const ASSUMED_WINDOW = { company: 128_000, other: 32_000 } as const;
/** OpenAI and Gemini do not list what a model takes. All but these see images. */
const BLIND = /^(gpt-3|gpt-4($|-\d)|gpt-oss|o[13]-mini)|audio/;
/** Ollama passes these on to its own service. */
const CLOUD_MODEL = /[:-]cloud$/;

/** A provider with an address, by either API. Its key leaves this object only in a request to that address. */
export class Service {
  readonly config: ServiceConfig;
  readonly key: SavedKey;
  readonly #listings: Listings;
  readonly #notes = newServerNotes();
  readonly #quirks = new Map<string, Set<ChatCompletions.Quirk>>();

  constructor(config: ServiceConfig, key: SavedKey, listings: Listings) {
    this.config = config;
    this.key = key;
    this.#listings = listings;
  }

  preset(): PresetName | null {
    return this.config.preset ?? this.#listings.of(this.config.baseUrl)?.preset ?? null;
  }

  /** As it last listed them. */
  chatModels(): ServedModel[] {
    return this.#listings.of(this.config.baseUrl)?.models.filter(({ chats }) => chats) ?? [];
  }

  /** Asks for its models, with the key in use unless another is to be tried. */
  async list(newKey?: string): Promise<Served> {
    if (newKey === undefined) await this.key.unlocked();
    const { api, baseUrl, preset } = this.config;
    const connection = { ...this.config, apiKey: newKey ?? this.key.value() };
    const served = await (api === 'openai'
      ? (await chatCompletions()).listChatCompletions(connection)
      : listClaudeModels(connection, preset));
    this.#listings.keep(baseUrl, served);
    return served;
  }

  /** What is true of a model before any call. `billed`: it is Claude, which has a price and takes everything. */
  #facts(model: string, served: ServedModel | undefined, billed: boolean): ModelInfo {
    const preset = this.preset();
    const company = preset !== null && PRESETS[preset].account !== undefined;
    const relays = this.config.remote || company || billed || served?.remote === true || CLOUD_MODEL.test(model);
    const distance = relays ? 'internet' : distanceTo(this.config.baseUrl);
    const local = distance !== 'internet' || (isSelfHosted(preset) && !relays);
    const price = served?.usdPerMillion ?? (distance === 'internet' ? undefined : FREE);
    return {
      model,
      contextTokens: served?.contextTokens ?? (local ? LOCAL_WINDOW : ASSUMED_WINDOW[company ? 'company' : 'other']),
      usdPerMillion: price ?? FREE,
      priceUnknown: billed ? !hasKnownPrice(model) : !price,
      web: false,
      images: served?.images ?? (billed || (company && !BLIND.test(model))),
      pdfs: billed && served?.pdfs !== false,
      local,
      onMachine: distance === 'machine',
    };
  }

  #open(model: string, details: ModelDetails, apiKey: string | null): LanguageModel {
    const { api, baseUrl } = this.config;
    const served = this.#listings.find(baseUrl, model);
    const contextTokens = details.contextTokens ?? this.config.contextTokens;
    if (api === 'openai') {
      const quirks =
        this.#quirks.get(model) ?? new Set<ChatCompletions.Quirk>(served?.tools === false ? ['no-tools'] : []);
      this.#quirks.set(model, quirks);
      const info = { ...this.#facts(model, served, false), ...details };
      const target = { ...this.config, apiKey, preset: this.preset(), info };
      return {
        describe: () => info,
        generate: async (request, options) =>
          (await chatCompletions()).createChatCompletions(target, quirks).generate(request, options),
      };
    }
    const models = { chat: model, consolidation: model, dream: model };
    const images = details.images ?? served?.images;
    const claude = createClaude({
      ...this.config,
      apiKey,
      models,
      notes: this.#notes,
      contextTokens,
      images,
      listedWindow: served?.contextTokens,
    });
    const own = claude.describe('chat');
    const facts = this.#facts(model, served, !own.local);
    const info = { ...facts, ...own, pdfs: facts.pdfs, ...details };
    if (own.local && !facts.priceUnknown) info.usdPerMillion = details.usdPerMillion ?? facts.usdPerMillion;
    return {
      describe: () => info,
      generate: (request, options) =>
        claude.generate(served?.tools === false ? { ...request, tools: [] } : request, options),
    };
  }

  /** After a call, when the model is loaded. A restart of the server may have changed its window. */
  async #noteWindow(model: string): Promise<void> {
    const { baseUrl } = this.config;
    if (!isSelfHosted(this.preset())) return;
    if (this.preset() !== 'ollama' || !this.#listings.find(baseUrl, model)) {
      // The reply has been paid for, and stands whatever becomes of this.
      await Promise.allSettled([this.list()]);
      return;
    }
    const tokens = await localWindow({ baseUrl, apiKey: this.key.value() }, model);
    if (tokens !== null) this.#listings.noteWindow(baseUrl, model, tokens);
  }

  /** It serves every role. */
  model(model: string, details: ModelDetails = {}): LanguageModel {
    const { name, title, baseUrl } = this.config;
    const inner = this.key.lendTo((apiKey) => this.#open(model, details, apiKey));
    const price = details.usdPerMillion;
    const unfit =
      this.#listings.find(baseUrl, model)?.chats === false
        ? new ReverieError(
            'no-model',
            `${model} is an embedding model, or another kind that cannot chat. Choose a chat model.`,
          )
        : null;
    const priced = ({ usage, ...reply }: ModelReply): ModelReply => {
      const costUsd = price ? costAt(price, usage.inputTokens, usage.outputTokens) : usage.costUsd;
      return { ...reply, usage: { ...usage, costUsd } };
    };
    return {
      describe: (role) => ({
        ...inner.describe(role),
        ...(price && { priceUnknown: false }),
        ...(unfit && { problem: toFailure(unfit) }),
        source: { ref: `${name}/${model}`, title, name: this.#listings.find(baseUrl, model)?.name ?? model },
      }),
      generate: async (request, options) => {
        if (unfit) throw unfit;
        const reply = await inner.generate(request, options);
        await this.#noteWindow(model);
        return priced(reply);
      },
    };
  }
}
