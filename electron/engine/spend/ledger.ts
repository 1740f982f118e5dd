import type { SpendSummary, SpendTotal } from '#shared/api/spend.ts';
import { DAY, type Instant, startOfLocalDay } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import type { ModelRole, Usage } from '../ports/language-model.ts';

interface Entry extends Usage {
  role: ModelRole;
  purpose: string;
  model: string;
  threadId: string | null;
  background: boolean;
  ending: string;
}

const TOTALS = `count(*) AS calls, total(inputTokens) AS inputTokens, total(outputTokens) AS outputTokens, total(costUsd) AS costUsd`;
const NOTHING: SpendTotal = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function recordCall(ctx: Context, entry: Entry): void {
  ctx.store.insert('model_call', { ...entry, background: Number(entry.background), at: ctx.clock.now() });
}

export function budgetToday(ctx: Context): SpendSummary['budget'] {
  const limitUsd = ctx.settings.get().dailyBudget;
  const spentUsd = ctx.store.number(
    'SELECT total(costUsd) FROM model_call WHERE at >= ? AND background',
    startOfLocalDay(ctx.clock.now()),
  );
  return { limitUsd, spentUsd, reached: spentUsd >= limitUsd };
}

export function costOfThreads(ctx: Context, ids: readonly string[]): number {
  return ctx.store.number(
    'SELECT total(costUsd) FROM model_call WHERE threadId IN (SELECT value FROM json_each(?))',
    JSON.stringify(ids),
  );
}

export function summariseSpend(ctx: Context): SpendSummary {
  const today = startOfLocalDay(ctx.clock.now());
  const month = new Date(today).setDate(1);
  const since = (at: Instant): SpendTotal =>
    ctx.store.get(`SELECT ${TOTALS} FROM model_call WHERE at >= ?`, at) ?? NOTHING;
  return {
    today: since(today),
    month: since(month),
    byRole: ctx.store.all(`SELECT role, ${TOTALS} FROM model_call WHERE at >= ? GROUP BY role`, month),
    byDay: ctx.store.all(
      `SELECT date(at / 1000, 'unixepoch', 'localtime') AS day, ${TOTALS} FROM model_call WHERE at >= ? GROUP BY day ORDER BY day`,
      today - 29 * DAY,
    ),
    budget: budgetToday(ctx),
  };
}
