import type { SpendSummary, SpendTotal } from '#shared/api/spend.ts';
import { DAY, startOfLocalDay } from '#shared/time.ts';
import { backgroundCostIn, spendByDay, spendByRole, spendIn, unpricedIn } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

const NOTHING: SpendTotal = { calls: 0, inputTokens: 0, outputTokens: 0, costUsd: 0 };

export function budgetToday(ctx: Context): SpendSummary['budget'] {
  const limitUsd = ctx.settings.get().dailyBudget;
  const spentUsd = backgroundCostIn(ctx, startOfLocalDay(ctx.clock.now()), ctx.clock.now() + DAY);
  return { limitUsd, spentUsd, reached: spentUsd >= limitUsd };
}

export function tokensToday(ctx: Context): SpendSummary['tokenBudget'] {
  const limitTokens = ctx.settings.get().dailyTokens;
  const models = unpricedIn(ctx, startOfLocalDay(ctx.clock.now()), ctx.clock.now() + DAY);
  const usedTokens = models.reduce((sum, { backgroundTokens }) => sum + backgroundTokens, 0);
  return { limitTokens, usedTokens, reached: usedTokens >= limitTokens };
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
    tokenBudget: tokensToday(ctx),
  };
}

/** Whether neither of the day's limits holds any work back. */
export function withinBudget(ctx: Context): boolean {
  return !budgetToday(ctx).reached && !tokensToday(ctx).reached;
}
