import type { Health, Stats } from '#shared/api/explore.ts';
import { DAY, startOfLocalDay } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { coreMemory } from '../memory/index.ts';
import { COLLAPSE, diagnose, SPIKE, type Vitals } from './findings.ts';
import { WEIGHT } from './selection.ts';
import { memoryStats } from './stats.ts';

/** Naming every level lets SQLite read a range of dates from the index. */
const SHORT_TERM = `level IN ('message', 'episode', 'knowledge') AND tier = 'stm' AND status = 'active'`;
const LONG_TERM = `level IN ('knowledge', 'core') AND tier = 'ltm' AND status = 'active'`;

function growth(ctx: Context, days: number, shortTermToday: number): Health['growth'] {
  const believed = ctx.store.column<number>(`SELECT believedFrom FROM memory_block WHERE ${LONG_TERM}`);
  const newestFirst: Health['growth'] = [];
  let stm = shortTermToday;
  let end = Infinity;
  let at = startOfLocalDay(ctx.clock.now());
  while (newestFirst.length < days) {
    newestFirst.push({ at, stm, ltm: believed.filter((from) => from < end).length });
    stm -= ctx.store.number(
      `SELECT count(*) FROM memory_block WHERE ${SHORT_TERM} AND createdAt >= ? AND createdAt < ?`,
      at,
      end,
    );
    end = at;
    // Not a fixed step, since a change of the clocks makes a day longer or shorter.
    at = startOfLocalDay(at - 1);
  }
  return newestFirst.reverse();
}

function shortTermVitals(ctx: Context): Vitals['shortTerm'] {
  const now = ctx.clock.now();
  const days = ctx.store.all<{ daysAgo: number; count: number; notes: number }>(
    `SELECT CAST((@now - createdAt) / ${DAY} AS INTEGER) AS daysAgo, count(*) AS count, sum(level = 'knowledge') AS notes
     FROM memory_block WHERE ${SHORT_TERM} AND createdAt > @since AND createdAt <= @now GROUP BY 1`,
    { now, since: now - (SPIKE.usualDays + 1) * DAY },
  );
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
      oldestDays: ctx.store.number(`SELECT ? - min(createdAt) FROM edge WHERE state = 'proposed'`, now) / DAY,
    },
    knowledge: {
      count: stats.levelsByTier.ltm.knowledge,
      faded: ctx.store.number(`SELECT count(*) FROM memory_block WHERE ${LONG_TERM} AND ${WEIGHT} < @faded`, {
        now,
        faded: COLLAPSE.weight,
      }),
    },
    core: coreMemory(ctx),
  };
}

export function memoryHealth(ctx: Context, days: number): Health {
  const stats = memoryStats(ctx);
  return { stats, growth: growth(ctx, days, stats.tiers.stm), findings: diagnose(readVitals(ctx, stats)) };
}
