import type { SpendSummary, SpendTotal } from '#shared/api/spend.ts';
import { DAY, startOfLocalDay } from '#shared/time.ts';
import { backgroundCostIn, spendByDay, spendByRole, spendIn, unpricedIn } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

const NOTHING: SpendTotal = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function budgetToday(ctx: Context): SpendSummary['budget'] {
  const { dailyBudget: limitUsd, dailyTokens: limitTokens } = ctx.settings.get();
  const today = [startOfLocalDay(ctx.clock.now()), ctx.clock.now() + DAY] as const;
  const spentUsd = backgroundCostIn(ctx, ...today);
  const usedTokens = unpricedIn(ctx, ...today).reduce((sum, { backgroundTokens }) => sum + backgroundTokens, 0);
  const unpriced = { limitTokens, usedTokens, reached: usedTokens >= limitTokens };
  return { limitUsd, spentUsd, reached: spentUsd >= limitUsd, unpriced };
}

export function summariseSpend(ctx: Context): SpendSummary {
  const today = startOfLocalDay(ctx.clock.now());
  const month = new Date(today).setDate(1);
  const until = ctx.clock.now() + DAY;
  return {
    today: spendIn(ctx, today, until) ?? NOTHING,
    month: spendIn(ctx, month, until) ?? NOTHING,
    byRole: spendByRole(ctx, month, until),
    byDay: spendByDay(ctx, today - 29 * DAY, until),
    unpriced: unpricedIn(ctx, month, until).map(({ model, calls, tokens }) => ({ model, calls, tokens })),
    budget: budgetToday(ctx),
  };
}

/** Whether neither of the day's limits holds any work back. */
export function withinBudget(ctx: Context): boolean {
  const { reached, unpriced } = budgetToday(ctx);
  return !reached && !unpriced.reached;
}
