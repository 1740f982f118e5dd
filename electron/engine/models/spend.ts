import type { SpendSummary, SpendTotal } from '#shared/api/spend.ts';
import { DAY, startOfLocalDay } from '#shared/time.ts';
import { backgroundCostSince, spendByDay, spendByRole, spendSince } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

const NOTHING: SpendTotal = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function budgetToday(ctx: Context): SpendSummary['budget'] {
  const limitUsd = ctx.settings.get().dailyBudget;
  const spentUsd = backgroundCostSince(ctx, startOfLocalDay(ctx.clock.now()));
  return { limitUsd, spentUsd, reached: spentUsd >= limitUsd };
}

export function summariseSpend(ctx: Context): SpendSummary {
  const today = startOfLocalDay(ctx.clock.now());
  const month = new Date(today).setDate(1);
  return {
    today: spendSince(ctx, today) ?? NOTHING,
    month: spendSince(ctx, month) ?? NOTHING,
    byRole: spendByRole(ctx, month),
    byDay: spendByDay(ctx, today - 29 * DAY),
    budget: budgetToday(ctx),
  };
}
