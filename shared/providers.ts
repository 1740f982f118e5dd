import { z } from 'zod';

export const ProviderApi = z.enum(['openai', 'anthropic']);
export type ProviderApi = z.infer<typeof ProviderApi>;

export const PresetName = z.enum(['openai', 'gemini', 'openrouter', 'ollama', 'lm-studio', 'llama-server', 'vllm']);
export type PresetName = z.infer<typeof PresetName>;

interface Preset {
  title: string;
  baseUrl: string;
  /** Where versions that are still about listen. */
  olderPort?: number;
  /** Only a company's service has these. The others are programs that the user runs. */
  account?: { keyVariable: string; keysAt: string };
}

export const PRESETS: Record<PresetName, Preset> = {
  openai: {
    title: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    account: { keyVariable: 'OPENAI_API_KEY', keysAt: 'platform.openai.com' },
  },
  gemini: {
    title: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    account: { keyVariable: 'GEMINI_API_KEY', keysAt: 'aistudio.google.com' },
  },
  openrouter: {
    title: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    account: { keyVariable: 'OPENROUTER_API_KEY', keysAt: 'openrouter.ai' },
  },
  ollama: { title: 'Ollama', baseUrl: 'http://localhost:11434/v1' },
  'lm-studio': { title: 'LM Studio', baseUrl: 'http://localhost:1234/v1' },
  'llama-server': { title: 'llama-server', baseUrl: 'http://localhost:9931/v1', olderPort: 8080 },
  vllm: { title: 'vLLM', baseUrl: 'http://localhost:8000/v1' },
};

export function usualAddress(preset: PresetName): string {
  const { title, baseUrl, olderPort } = PRESETS[preset];
  return `${title} is usually at ${baseUrl}${olderPort ? `, or on port ${olderPort} if it is older` : ''}.`;
}

export function isSelfHosted(preset: PresetName | null): boolean {
  return preset !== null && !PRESETS[preset].account;
}

/** The two that need no adding, named as the `brain` setting names them. */
export const CLAUDE = 'claude';
export const LOCAL = 'local';

export const ProviderName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_.-]{0,39}$/, 'A name is up to 40 letters, digits, dots and dashes.');

export const ApiKey = z
  .string()
  .trim()
  .regex(/^[\x21-\x7e]{1,1000}$/, 'A key is one line of letters, digits and dashes.');

/** A provider that the user has added, as `config.json` holds it. Its key is kept apart. */
export const AddedProvider = z.object({
  api: ProviderApi,
  baseUrl: z.url({ protocol: /^https?$/ }),
  preset: PresetName.nullable().default(null),
  /** It passes requests on to a service elsewhere, however near its own address is. */
  remote: z.boolean().default(false),
});
export type AddedProvider = z.infer<typeof AddedProvider>;

export const Price = z.object({ input: z.number().min(0).max(10_000), output: z.number().min(0).max(10_000) });
export type Price = z.infer<typeof Price>;

/** In dollars, at a price for a million tokens. */
export function costAt(price: Price, inputTokens: number, outputTokens: number): number {
  return (inputTokens * price.input + outputTokens * price.output) / 1e6;
}

/** What the user says of a model. It outranks what its provider says. */
export const ModelDetails = z.object({
  usdPerMillion: Price.optional(),
  contextTokens: z.int().min(1024).max(100_000_000).optional(),
  images: z.boolean().optional(),
});
export type ModelDetails = z.infer<typeof ModelDetails>;

/** `PROVIDER/MODEL`. The model's own name may hold more slashes. */
export const ModelRef = z.string().trim().min(1).max(500);

export function splitRef(ref: string): { provider: string; model: string } | null {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(ref) ?? [];
  return provider && model ? { provider: provider.toLowerCase(), model } : null;
}

export function isSameModel(one: string, other: string): boolean {
  const plain = (id: string): string => id.toLowerCase().replace(/:latest$|-\d{8}$/, '');
  return plain(one) === plain(other);
}

export const Role = z.enum(['chat', 'consolidation', 'dream']);
export type Role = z.infer<typeof Role>;
