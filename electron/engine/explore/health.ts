import type { Health, Stats } from '#shared/api/explore.ts';
import { DAY, startOfLocalDay } from '#shared/time.ts';
import { believedSince, countFaded, countShortTerm, edgeCounts, shortTermByDay, THE_USER } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { coreMemory } from '../memory/index.ts';
import { COLLAPSE, diagnose, SPIKE, type Vitals } from './findings.ts';
import { memoryStats } from './stats.ts';

function growth(ctx: Context, days: number, shortTermToday: number): Health['growth'] {
  const believed = believedSince(ctx, THE_USER);
  const newestFirst: Health['growth'] = [];
  let stm = shortTermToday;
  let end = Infinity;
  let at = startOfLocalDay(ctx.clock.now());
  while (newestFirst.length < days) {
    newestFirst.push({ at, stm, ltm: believed.filter((from) => from < end).length });
    stm -= countShortTerm(ctx, THE_USER, at, end);
    end = at;
    // Not a fixed step, since a change of the clocks makes a day longer or shorter.
    at = startOfLocalDay(at - 1);
  }
  return newestFirst.reverse();
}

function shortTermVitals(ctx: Context): Vitals['shortTerm'] {
  const now = ctx.clock.now();
  const days = shortTermByDay(ctx, THE_USER, { now, since: now - (SPIKE.usualDays + 1) * DAY });
  const last = days.find((day) => day.daysAgo === 0);
  const before = days.filter((day) => day !== last);
  return {
    lastDay: last?.count ?? 0,
    notes: last?.notes ?? 0,
    usual: before.length === 0 ? null : before.reduce((sum, day) => sum + day.count, 0) / before.length,
  };
}

function readVitals(ctx: Context, stats: Stats): Vitals {
  const now = ctx.clock.now();
  return {
    shortTerm: shortTermVitals(ctx),
    proposedEdges: {
      count: stats.edges.proposed,
      oldestDays: (now - (edgeCounts(ctx, THE_USER).find(({ state }) => state === 'proposed')?.oldestAt ?? now)) / DAY,
    },
    knowledge: {
      count: stats.levelsByTier.ltm.knowledge,
      faded: countFaded(ctx, THE_USER, { now, below: COLLAPSE.weight }),
    },
    core: coreMemory(ctx, THE_USER),
  };
}

export function memoryHealth(ctx: Context, days: number): Health {
  const stats = memoryStats(ctx, THE_USER);
  return { stats, growth: growth(ctx, days, stats.tiers.stm), findings: diagnose(readVitals(ctx, stats)) };
}
