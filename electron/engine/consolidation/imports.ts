import { type Estimate, type ImportChoice, RECENT_DAYS, type Workload } from '#shared/api/consolidation.ts';
import { ReverieError } from '#shared/errors.ts';
import { DAY, type Instant } from '#shared/time.ts';
import { type Context, estimateTokens } from '../kernel/index.ts';
import type { ModelInfo } from '../ports/language-model.ts';
import { backlog } from './backlog.ts';
import { hasModel } from './consolidate.ts';
import { LONG_MESSAGE_TOKENS, MOST_READ_TOKENS, PARTS_PER_CALL } from './episodes/merge.ts';
import { MERGE_SYSTEM } from './episodes/prompt.ts';
import { queueRipe } from './jobs.ts';
import { MESSAGES_PER_CALL, MOST_CONTEXT_TOKENS } from './knowledge/extract.ts';
import { MOST_EVIDENCE_TOKENS } from './knowledge/passage.ts';
import { EXTRACT_SYSTEM } from './knowledge/prompt.ts';

/** Tokens that a text's length does not tell. */
const USUAL = { tags: 25, summary: 50, knownAndSchema: 1200, extraction: 250 } as const;

interface Size {
  messages: number;
  longMessages: number;
  mergeTokens: number;
  extractTokens: number;
}

function sizeOf(ctx: Context, threadId: string): Size[] {
  return ctx.store.all<Size>(
    `SELECT count(*) AS messages, total(tokens > ${LONG_MESSAGE_TOKENS}) AS longMessages, total(min(tokens, ${MOST_READ_TOKENS})) AS mergeTokens,
       total(min(tokens, iif(role = 'user', ${MOST_EVIDENCE_TOKENS}, ${MOST_CONTEXT_TOKENS}))) AS extractTokens
     FROM (SELECT role, octet_length(text) / 4 AS tokens FROM memory_block WHERE threadId = @threadId AND level = 'message'
           AND position >= coalesce((SELECT min(treeEnd, extractedEnd) FROM consolidation WHERE threadId = @threadId), 0))`,
    { threadId },
  );
}

function callsFor(
  { messages, longMessages, mergeTokens, extractTokens }: Size,
  extracts: boolean,
): Record<'calls' | 'input' | 'output', number> {
  const parts = Math.max(1, messages - 1) + longMessages;
  const merges = Math.ceil(parts / PARTS_PER_CALL);
  const extractions = extracts ? Math.ceil(messages / MESSAGES_PER_CALL) : 0;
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
    total.costUsd += (input * model.usdPerMillion.input + output * model.usdPerMillion.output) / 1e6;
  }
  return total;
}

function recentSince(ctx: Context, importId: string): Instant {
  const [newest = null] = ctx.store.column<Instant | null>(
    'SELECT max(updatedAt) FROM thread WHERE importId = @importId OR id IN (SELECT threadId FROM memory_block WHERE importId = @importId)',
    { importId },
  );
  if (newest === null) throw new ReverieError('not-found', `There is no import ${importId} with conversations in it.`);
  return Math.min(newest, ctx.clock.now()) - RECENT_DAYS * DAY;
}

function choiceFor(ctx: Context, importId: string): ImportChoice | null {
  const sql = 'SELECT choice FROM import_choice WHERE importId = ? AND withModel >= ?';
  return ctx.store.column<ImportChoice>(sql, importId, Number(hasModel(ctx)))[0] ?? null;
}

export function estimateImport(ctx: Context, { importId }: { importId: string }): Estimate {
  const model = ctx.models.languageModel()?.describe('consolidation');
  const { capture, dailyBudget } = ctx.settings.get();
  const sizes = backlog(ctx)
    .filter((pending) => pending.importId === importId)
    .flatMap(({ threadId, updatedAt }) => sizeOf(ctx, threadId).map((size) => ({ ...size, updatedAt })));
  const since = sizes.length > 0 ? recentSince(ctx, importId) : 0;
  const recent = sizes.filter(({ updatedAt }) => updatedAt >= since);
  return {
    model: model?.model ?? null,
    choice: choiceFor(ctx, importId),
    all: workloadOf(sizes, model, capture !== 'manual'),
    recent: workloadOf(recent, model, capture !== 'manual'),
    dailyBudgetUsd: dailyBudget,
  };
}

export function chooseForImport(ctx: Context, { importId, choice }: { importId: string; choice: ImportChoice }): null {
  const since = { all: Number.MIN_SAFE_INTEGER, recent: recentSince(ctx, importId), none: null }[choice];
  // Declining costs nothing with any model, so it is not asked about again.
  const withModel = Number(hasModel(ctx) || choice === 'none');
  ctx.store.run('INSERT OR REPLACE INTO import_choice VALUES (?, ?, ?, ?)', importId, choice, since, withModel);
  if (ctx.process.lifetime === 'long') queueRipe(ctx);
  return null;
}
