import { costAt } from '#shared/providers.ts';
import type { ModelRole } from '../../engine/ports/language-model.ts';
import { LOCAL_WINDOW } from '../model-servers/index.ts';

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
  /** What a token read from the cache costs, as a share of a fresh one. */
  cacheReadFactor: number;
  /** Every token of a call costs this many times more once its prompt passes the threshold. */
  longPrompt?: { overTokens: number; factor: number };
  contextTokens: number;
  /** The window is a low guess, until the server has been asked. */
  windowAssumed?: true;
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
// The highest that any model has. Where a model's own is not known, counting high keeps a budget safe.
const cacheReadFactor = 0.1;
const USD_PER_SEARCH = 0.01;

const CURRENT = { local: false, cacheReadFactor, contextTokens: 1_000_000, outputTokens: 128_000, adaptive: true };
const SMALLER = { local: false, cacheReadFactor, contextTokens: 200_000, outputTokens: 64_000 };
const ASSUMED = { ...SMALLER, windowAssumed: true, adaptive: true } as const;

/** Models of which only the price is kept here. */
function priced(names: string[], input: number, output: number, read = cacheReadFactor): [string, ModelProfile][] {
  return names.map((name) => [
    `claude-${name}`,
    { ...ASSUMED, usdPerMillion: { input, output }, cacheReadFactor: read },
  ]);
}

const PROFILES = new Map<string, ModelProfile>([
  [
    'claude-haiku-5-5',
    { ...CURRENT, usdPerMillion: { input: 0.1, output: 0.5 }, longPrompt: { overTokens: 100_000, factor: 5 } },
  ],
  ['claude-sonnet-5-6', { ...CURRENT, usdPerMillion: { input: 2, output: 10 } }],
  ['claude-opus-5-6', { ...CURRENT, usdPerMillion: { input: 4, output: 20 } }],
  ['claude-fable-5-2', { ...CURRENT, usdPerMillion: { input: 8, output: 40 }, cacheReadFactor: 0.025 }],
  ['claude-haiku-4-5', { ...SMALLER, usdPerMillion: { input: 1, output: 5 }, adaptive: false }],
  ...priced(['sonnet-5-5'], 2, 10, 0.05),
  ...priced(['sonnet-5'], 2, 10),
  ...priced(['sonnet-4-6'], 3, 15),
  ...priced(['opus-5-5'], 4, 20, 0.05),
  ...priced(['opus-5', 'opus-4-8', 'opus-4-7', 'opus-4-6', 'opus-4-5'], 5, 25),
  ...priced(['fable-5-1', 'mythos-5-1'], 10, 50, 0.025),
  ...priced(['fable-5', 'mythos-5'], 10, 50),
]);

/** As dear and as small as any model above, so that a budget stops early and a prompt fits. */
const UNKNOWN_CLAUDE: ModelProfile = { ...ASSUMED, usdPerMillion: { input: 10, output: 50 } };

export const LOCAL_PROFILE: ModelProfile = {
  local: true,
  usdPerMillion: { input: 0, output: 0 },
  cacheReadFactor,
  contextTokens: LOCAL_WINDOW,
  windowAssumed: true,
  outputTokens: 32_000,
  adaptive: false,
};

function undated(model: string): string {
  return model.replace(/-\d{8}$/, '');
}

export function claudeProfile(model: string): ModelProfile {
  return PROFILES.get(undated(model)) ?? UNKNOWN_CLAUDE;
}

export function hasKnownPrice(model: string): boolean {
  return PROFILES.has(undated(model));
}

export function promptTokens(tokens: TokenCounts): number {
  return tokens.uncached + tokens.cacheWrites + tokens.cacheReads;
}

export function costUsd(profile: ModelProfile, tokens: TokenCounts): number {
  const { usdPerMillion, longPrompt } = profile;
  const input = tokens.uncached + tokens.cacheWrites * CACHE_WRITE_FACTOR + tokens.cacheReads * profile.cacheReadFactor;
  const factor = longPrompt && promptTokens(tokens) > longPrompt.overTokens ? longPrompt.factor : 1;
  const forTokens = costAt(usdPerMillion, input, tokens.output);
  return forTokens * factor + tokens.searches * USD_PER_SEARCH;
}
