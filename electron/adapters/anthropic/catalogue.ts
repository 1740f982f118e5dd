import type { ModelRole } from '../../engine/ports/language-model.ts';

export const DEFAULT_MODELS: Record<ModelRole, string> = {
  chat: 'claude-sonnet-5-6',
  consolidation: 'claude-haiku-5-5',
  dream: 'claude-fable-5-2',
};

/** What a model costs and accepts. */
export interface ModelProfile {
  /** Served by something other than Anthropic: free, with no web tools and no prompt cache to mark. */
  local: boolean;
  usdPerMillion: { input: number; output: number };
  /** Every token of a call costs this many times more once its prompt passes the threshold. */
  longPrompt?: { overTokens: number; factor: number };
  contextTokens: number;
  outputTokens: number;
  /** Thinks by default, takes an effort, and knows the newest web tools. */
  adaptive: boolean;
}

export interface TokenCounts {
  uncached: number;
  cacheWrites: number;
  cacheReads: number;
  output: number;
  searches: number;
}

const CACHE_WRITE_FACTOR = 1.25;
// Some models read for half of this. Counting high keeps a budget safe.
const CACHE_READ_FACTOR = 0.1;
const USD_PER_SEARCH = 0.01;

const CURRENT = { local: false, contextTokens: 1_000_000, outputTokens: 128_000, adaptive: true };
const SMALLER = { local: false, contextTokens: 200_000, outputTokens: 64_000 };

const PROFILES = new Map<string, ModelProfile>([
  [
    'claude-haiku-5-5',
    { ...CURRENT, usdPerMillion: { input: 0.1, output: 0.5 }, longPrompt: { overTokens: 100_000, factor: 5 } },
  ],
  ['claude-sonnet-5-6', { ...CURRENT, usdPerMillion: { input: 2, output: 10 } }],
  ['claude-opus-5-6', { ...CURRENT, usdPerMillion: { input: 4, output: 20 } }],
  ['claude-fable-5-2', { ...CURRENT, usdPerMillion: { input: 8, output: 40 } }],
  ['claude-haiku-4-5', { ...SMALLER, usdPerMillion: { input: 1, output: 5 }, adaptive: false }],
]);

/** Dearer and smaller than any model above, so that a budget stops early and a prompt fits. */
const UNKNOWN_CLAUDE: ModelProfile = { ...SMALLER, usdPerMillion: { input: 10, output: 50 }, adaptive: true };

export const LOCAL_PROFILE: ModelProfile = {
  local: true,
  usdPerMillion: { input: 0, output: 0 },
  contextTokens: 8192,
  outputTokens: 32_000,
  adaptive: false,
};

export function claudeProfile(model: string): ModelProfile {
  return PROFILES.get(model.replace(/-\d{8}$/, '')) ?? UNKNOWN_CLAUDE;
}

export function promptTokens(tokens: TokenCounts): number {
  return tokens.uncached + tokens.cacheWrites + tokens.cacheReads;
}

export function costUsd({ usdPerMillion, longPrompt }: ModelProfile, tokens: TokenCounts): number {
  const input = tokens.uncached + tokens.cacheWrites * CACHE_WRITE_FACTOR + tokens.cacheReads * CACHE_READ_FACTOR;
  const factor = longPrompt && promptTokens(tokens) > longPrompt.overTokens ? longPrompt.factor : 1;
  const forTokens = (input * usdPerMillion.input + tokens.output * usdPerMillion.output) / 1_000_000;
  return forTokens * factor + tokens.searches * USD_PER_SEARCH;
}
