import { type Estimate, type ImportChoice, RECENT_DAYS, type Workload } from '#shared/api/consolidation.ts';
import { ReverieError } from '#shared/errors.ts';
import { costAt } from '#shared/providers.ts';
import { DAY, type Instant } from '#shared/time.ts';
import {
  bytesToConsolidate,
  importChoice,
  importEndsAt,
  lastImportChoice,
  progressOf,
  setImportChoice,
  THE_USER,
} from '../data/index.ts';
import { type Context, estimateTokens } from '../kernel/index.ts';
import { readingIn } from '../models/index.ts';
import type { ModelInfo } from '../ports/language-model.ts';
import { LONG_MESSAGE_TOKENS, MERGE_SYSTEM, MOST_READ_TOKENS, PARTS_PER_CALL } from './episodes/merge.ts';
import { backlog, queueRipe } from './jobs.ts';
import { MESSAGES_PER_CALL, MOST_CONTEXT_TOKENS } from './knowledge/extract.ts';
import { EXTRACT_SYSTEM } from './knowledge/prompt.ts';

/** Tokens that a text's length does not tell. */
const USUAL = { tags: 25, summary: 50, knownAndSchema: 1200, extraction: 250, portion: 21_000 } as const;

interface Size {
  messages: number;
  longMessages: number;
  mergeTokens: number;
  extractTokens: number;
}

function sizeOf(ctx: Context, threadId: string): Size {
  const { treeEnd, extractedEnd } = progressOf(ctx, threadId);
  const size = { messages: 0, longMessages: 0, mergeTokens: 0, extractTokens: 0 };
  for (const { role, bytes } of bytesToConsolidate(ctx, THE_USER, threadId, Math.min(treeEnd, extractedEnd))) {
    const tokens = Math.floor(bytes / 4);
    size.messages++;
    size.longMessages += Number(tokens > LONG_MESSAGE_TOKENS);
    size.mergeTokens += Math.min(tokens, MOST_READ_TOKENS);
    size.extractTokens += role === 'user' ? tokens : Math.min(tokens, MOST_CONTEXT_TOKENS);
  }
  return size;
}

function callsFor(
  { messages, longMessages, mergeTokens, extractTokens }: Size,
  extracts: boolean,
): Record<'calls' | 'input' | 'output', number> {
  const parts = Math.max(1, messages - 1) + longMessages;
  const merges = Math.ceil(parts / PARTS_PER_CALL);
  const extractions = extracts ? Math.ceil(Math.max(messages / MESSAGES_PER_CALL, extractTokens / USUAL.portion)) : 0;
  const toMerge = mergeTokens + (messages + parts) * USUAL.tags + merges * estimateTokens(MERGE_SYSTEM);
  const toExtract =
    extractTokens + messages * USUAL.tags + extractions * (estimateTokens(EXTRACT_SYSTEM) + USUAL.knownAndSchema);
  return {
    calls: merges + extractions,
    input: toMerge + (extracts ? toExtract : 0),
    output: parts * USUAL.summary + extractions * USUAL.extraction,
  };
}

function workloadOf(sizes: readonly Size[], model: ModelInfo | undefined, extracts: boolean): Workload {
  const total = { conversations: sizes.length, messages: 0, calls: 0, tokens: 0, costUsd: 0 };
  for (const size of sizes) {
    total.messages += size.messages;
    if (!model) continue;
    const { calls, input, output } = callsFor(size, extracts);
    total.calls += calls;
    total.tokens += input + output;
    total.costUsd += costAt(model.usdPerMillion, input, output);
  }
  return total;
}

function recentSince(ctx: Context, importId: string): Instant {
  const newest = importEndsAt(ctx, THE_USER, { importId });
  if (newest === null) throw new ReverieError('not-found', 'There is no such import with conversations in it.');
  return Math.min(newest, ctx.clock.now()) - RECENT_DAYS * DAY;
}

export function estimateImport(ctx: Context, { importId }: { importId: string }): Estimate {
  const model = ctx.models.languageModel()?.describe('consolidation');
  const { capture, dailyBudget } = ctx.settings.get();
  const sizes = backlog(ctx)
    .filter((pending) => pending.importId === importId)
    .map(({ threadId, updatedAt }) => ({ ...sizeOf(ctx, threadId), updatedAt }));
  const since = sizes.length > 0 ? recentSince(ctx, importId) : 0;
  const recent = sizes.filter(({ updatedAt }) => updatedAt >= since);
  return {
    model: model?.model ?? null,
    leavesFor: model && !model.onMachine ? (model.source?.title ?? null) : null,
    dailyTokens: model?.priceUnknown ? ctx.settings.get().dailyTokens : null,
    choice: importChoice(ctx, importId, readingIn(ctx, 'consolidation')),
    lastChoice: lastImportChoice(ctx, importId),
    all: workloadOf(sizes, model, capture !== 'manual'),
    recent: workloadOf(recent, model, capture !== 'manual'),
    dailyBudgetUsd: dailyBudget,
  };
}

export function chooseForImport(ctx: Context, { importId, choice }: { importId: string; choice: ImportChoice }): null {
  const since = { all: Number.MIN_SAFE_INTEGER, recent: recentSince(ctx, importId), none: null }[choice];
  // Declining costs nothing with any model, so it is not asked about again.
  const declined = choice === 'none';
  const { model, elsewhere } = readingIn(ctx, 'consolidation');
  setImportChoice(ctx, importId, choice, since, model || declined, model && !elsewhere && !declined);
  if (ctx.process.lifetime === 'long') queueRipe(ctx);
  return null;
}
