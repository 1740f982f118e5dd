import { type Context, estimateTokens } from '../kernel/index.ts';

/** However large the window: past this a cheap model skims, and a failed call wastes too much. */
const MOST_PROMPT_TOKENS = 48_000;
const MOST_REPLY_TOKENS = 6000;
const LEAST_PROMPT_TOKENS = 200;
/** Our count of tokens is an estimate, and a tokeniser may find a third more. */
const SAFE_SHARE = 0.75;

export interface Room {
  prompt: number;
  reply: number;
}

/** The tokens that one call may use, beside its instructions. */
export function roomFor(ctx: Context, system: string): Room {
  const window = ctx.models.languageModel()?.describe('consolidation').contextTokens ?? Infinity;
  const reply = Math.min(MOST_REPLY_TOKENS, Math.floor(window / 4));
  const left = Math.floor((window - reply) * SAFE_SHARE) - estimateTokens(system);
  return { prompt: Math.max(LEAST_PROMPT_TOKENS, Math.min(MOST_PROMPT_TOKENS, left)), reply };
}

/** The items at the start of a list that fit a budget. */
export function fitting<Item>(items: readonly Item[], tokens: number, show: (item: Item) => string): Item[] {
  let left = tokens;
  const firstOver = items.findIndex((item) => (left -= estimateTokens(show(item)) + 1) < 0);
  return firstOver === -1 ? [...items] : items.slice(0, firstOver);
}
