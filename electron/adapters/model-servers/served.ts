import { z } from 'zod';
import { isSameModel, PresetName, Price } from '#shared/providers.ts';
import { keyOf, type Server } from './http.ts';

/** What a server says of one of its models. What it does not say is left out. */
export const ServedModel = z.object({
  id: z.string(),
  name: z.string(),
  chats: z.boolean(),
  contextTokens: z.number().optional(),
  images: z.boolean().optional(),
  pdfs: z.boolean().optional(),
  tools: z.boolean().optional(),
  usdPerMillion: Price.optional(),
  /** The server only passes its requests on, as Ollama does for its cloud models. */
  remote: z.boolean().optional(),
});
export type ServedModel = z.infer<typeof ServedModel>;

export const Served = z.object({ preset: PresetName.nullable(), models: z.array(ServedModel) });
export type Served = z.infer<typeof Served>;

const ANSWER_WITHIN_MS = 5000;

/** For a server that says nothing more of a model than its name. */
const NOT_FOR_CHAT =
  /embed|rerank|minilm|mpnet|(^|[/_-])(bge|gte|e5)([:_.-]|$)|paraphrase-|whisper|(^|-)tts|transcribe|dall-e|gpt-image|imagen|moderation|realtime|^(sora|veo|davinci|babbage)-/i;

const told = <Shape extends z.ZodType>(shape: Shape): z.ZodCatch<z.ZodOptional<Shape>> =>
  shape.optional().catch(undefined);
const tokens = told(z.int().positive());
const flag = told(z.boolean());
const words = told(z.array(z.string()));
/** OpenRouter gives dollars for each token as a string, and -1 where that depends on the route. */
const perMillion = z.coerce
  .number()
  .min(0)
  .transform((usd) => Number((usd * 1e6).toPrecision(10)));

/** `/models`, with what each API and server adds to it. Ollama with no model lists null. */
const Listing = z.object({
  data: z
    .array(
      z.object({
        id: z.string(),
        owned_by: told(z.string()),
        // Anthropic
        display_name: told(z.string()),
        lifecycle: told(z.string()),
        max_input_tokens: tokens,
        capabilities: told(
          z.object({
            image_input: told(z.object({ supported: flag })),
            pdf_input: told(z.object({ supported: flag })),
          }),
        ),
        // OpenRouter
        name: told(z.string()),
        context_length: tokens,
        architecture: told(z.object({ input_modalities: words, output_modalities: words })),
        supported_parameters: words,
        pricing: told(z.object({ prompt: perMillion, completion: perMillion })),
        // llama-server, whose `n_ctx_train` is not the window that it runs with, and vLLM
        meta: told(z.object({ n_ctx: tokens })),
        max_model_len: tokens,
      }),
    )
    .nullable(),
});
type Listed = NonNullable<z.infer<typeof Listing>['data']>[number];

function fromListing(listed: Listed): ServedModel {
  const { id, architecture, capabilities, pricing } = listed;
  return {
    id,
    name: listed.display_name ?? listed.name ?? id,
    chats: (architecture?.output_modalities?.includes('text') ?? true) && !NOT_FOR_CHAT.test(id),
    contextTokens: listed.max_input_tokens ?? listed.context_length ?? listed.meta?.n_ctx ?? listed.max_model_len,
    images: capabilities?.image_input?.supported ?? architecture?.input_modalities?.includes('image'),
    pdfs: capabilities?.pdf_input?.supported,
    tools: listed.supported_parameters?.includes('tools'),
    usdPerMillion: pricing && { input: pricing.prompt, output: pricing.completion },
  };
}

/** A page of the server's own API. None has to exist, so one that is missing, slow or of another shape tells nothing. */
async function ownPage<Page>(
  server: Server,
  path: string,
  shape: z.ZodType<Page>,
  { body, keyHeader }: { body?: object; keyHeader?: string } = {},
): Promise<Page | undefined> {
  const key = keyOf(server);
  const headers = new Headers({ 'content-type': 'application/json' });
  if (key !== null) headers.set(keyHeader ?? 'authorization', keyHeader ? key : `Bearer ${key}`);
  const [page] = await Promise.allSettled([
    fetch(server.baseUrl.replace(/(\/v1(beta\/openai)?)?\/*$/, path), {
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
      headers,
      // Only `authorization` is dropped on the way to another host.
      redirect: 'error',
      signal: AbortSignal.timeout(ANSWER_WITHIN_MS),
    }).then((response) => response.json()),
  ]);
  return page.status === 'fulfilled' ? shape.safeParse(page.value).data : undefined;
}

const OllamaVersion = z.object({ version: z.string() });
const OllamaModel = z.object({ capabilities: z.array(z.string()), remote_host: told(z.string()) });
const OllamaLoaded = z.object({ models: z.array(z.object({ name: z.string(), context_length: tokens })) });
const LlamaServerProps = z.object({
  default_generation_settings: z.object({ n_ctx: tokens }),
  modalities: told(z.object({ vision: flag })),
});
const LmStudioModels = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      type: z.string(),
      capabilities: told(z.object({ vision: flag })),
      loaded_instances: told(z.array(z.object({ config: z.object({ context_length: tokens }) }))),
    }),
  ),
});
const GeminiModels = z.object({
  models: z.array(
    z.object({ name: z.string(), supportedGenerationMethods: z.array(z.string()), inputTokenLimit: tokens }),
  ),
});

/** The window that a local server has given a model, or null. Ollama says only while the model is loaded. */
export async function localWindow(server: Server, model: string): Promise<number | null> {
  const ollama = await ownPage(server, '/api/ps', OllamaLoaded);
  if (ollama) return ollama.models.find(({ name }) => isSameModel(name, model))?.context_length ?? null;
  return (await ownPage(server, '/props', LlamaServerProps))?.default_generation_settings.n_ctx ?? null;
}

type Detailer = (server: Server, models: ServedModel[]) => Promise<ServedModel[]>;

/** Each server tells in a way of its own which models chat, what they take and how much. */
const DETAILERS: Partial<Record<PresetName, Detailer>> = {
  async ollama(server, models) {
    const loaded = (await ownPage(server, '/api/ps', OllamaLoaded))?.models;
    return Promise.all(
      models.map(async (model) => {
        const shown = await ownPage(server, '/api/show', OllamaModel, { body: { model: model.id } });
        const can = (what: string): boolean | undefined => shown?.capabilities.includes(what);
        return {
          ...model,
          chats: can('completion') ?? model.chats,
          images: can('vision'),
          tools: can('tools'),
          remote: Boolean(shown?.remote_host),
          contextTokens: loaded?.find(({ name }) => isSameModel(name, model.id))?.context_length,
        };
      }),
    );
  },
  async 'llama-server'(server, models) {
    const props = await ownPage(server, '/props', LlamaServerProps);
    return models.map((model) => ({
      ...model,
      images: props?.modalities?.vision,
      contextTokens: model.contextTokens ?? props?.default_generation_settings.n_ctx,
    }));
  },
  async 'lm-studio'(server, models) {
    const own = (await ownPage(server, '/api/v1/models', LmStudioModels))?.models;
    return models.map((model) => {
      const found = own?.find(({ key }) => key === model.id);
      if (!found) return model;
      const contextTokens = found.loaded_instances?.[0]?.config.context_length;
      return { ...model, chats: found.type === 'llm', images: found.capabilities?.vision, contextTokens };
    });
  },
  async gemini(server, models) {
    const own = await ownPage(server, '/v1beta/models?pageSize=1000', GeminiModels, { keyHeader: 'x-goog-api-key' });
    return models.map((model) => {
      const found = own?.models.find(({ name }) => name === model.id);
      const chats = model.chats && (found?.supportedGenerationMethods.includes('generateContent') ?? true);
      return { ...model, id: model.id.replace(/^models\//, ''), chats, contextTokens: found?.inputTokenLimit };
    });
  },
};

const OWNERS = new Map<string, PresetName>([
  ['llamacpp', 'llama-server'],
  ['vllm', 'vllm'],
  ['organization_owner', 'lm-studio'],
]);

/** Ollama gives whoever published a model as its owner, so it is known by a page of its own. */
async function recognise(server: Server, owner: string | undefined): Promise<PresetName | null> {
  if (owner === undefined) return null;
  return OWNERS.get(owner) ?? ((await ownPage(server, '/api/version', OllamaVersion)) ? 'ollama' : null);
}

/** Reads a server's `/models`, by either API, and adds what its own pages say. With no preset, it tells which it is. */
export async function describeServed(server: Server, known: PresetName | null, page: unknown): Promise<Served> {
  const listed = (Listing.parse(page).data ?? []).filter(({ lifecycle }) => lifecycle !== 'retired');
  const preset = known ?? (await recognise(server, listed[0]?.owned_by));
  const models = listed.map(fromListing);
  return { preset, models: (preset && (await DETAILERS[preset]?.(server, models))) ?? models };
}
