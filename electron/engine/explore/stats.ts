import type { Stats } from '#shared/api/explore.ts';
import type { BlockStatus, EdgeState, Level, Tier } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { selectBlocks } from '../memory/index.ts';
import { indexStatus } from '../recall/index.ts';
import { summaryOf, WEIGHT } from './selection.ts';

const BINS = 10;
const MOST_CITED = 10;

type Tally<Fields> = Fields & { count: number };

function tally<Fields>(rows: Tally<Fields>[], keep: (row: Fields) => boolean): number {
  return rows.reduce((sum, row) => (keep(row) ? sum + row.count : sum), 0);
}

function countBlocks(ctx: Context): Pick<Stats, 'blocks' | 'levels' | 'tiers' | 'levelsByTier' | 'retired'> {
  const rows = ctx.store.all<Tally<{ level: Level; tier: Tier; status: BlockStatus }>>(
    'SELECT level, tier, status, count(*) AS count FROM memory_block GROUP BY level, tier, status',
  );
  const current = rows.filter((row) => row.status === 'active');
  const inStatus = (status: BlockStatus): number => tally(rows, (row) => row.status === status);
  const inTier = (tier: Tier): number => tally(current, (row) => row.tier === tier);
  function levels(tier?: Tier): Record<Level, number> {
    const at = (level: Level): number =>
      tally(current, (row) => row.level === level && row.tier === (tier ?? row.tier));
    return { message: at('message'), episode: at('episode'), knowledge: at('knowledge'), core: at('core') };
  }
  return {
    blocks: inStatus('active'),
    levels: levels(),
    tiers: { stm: inTier('stm'), ltm: inTier('ltm') },
    levelsByTier: { stm: levels('stm'), ltm: levels('ltm') },
    retired: { archived: inStatus('archived'), superseded: inStatus('superseded'), pruned: inStatus('pruned') },
  };
}

function weightHistogram(ctx: Context): Stats['weights'] {
  const rows = ctx.store.all<Tally<{ tier: Tier; bin: number }>>(
    `SELECT tier, min(${BINS - 1}, floor(${WEIGHT} * ${BINS})) AS bin, count(*) AS count
     FROM memory_block WHERE status = 'active' GROUP BY 1, 2`,
    { now: ctx.clock.now() },
  );
  return Array.from({ length: BINS }, (_, bin) => {
    const inTier = (tier: Tier): number => tally(rows, (row) => row.bin === bin && row.tier === tier);
    return { from: bin / BINS, to: (bin + 1) / BINS, stm: inTier('stm'), ltm: inTier('ltm') };
  });
}

export function memoryStats(ctx: Context): Stats {
  const edges = (state: EdgeState): number => ctx.store.number('SELECT count(*) FROM edge WHERE state = ?', state);
  const pending = `SELECT count(*) FROM proposal WHERE state = 'pending'`;
  return {
    ...countBlocks(ctx),
    weights: weightHistogram(ctx),
    mostCited: selectBlocks(
      ctx,
      `citations > 0 AND status = 'active' ORDER BY citations DESC, seq DESC LIMIT ?`,
      MOST_CITED,
    ).map((block) => summaryOf(block, ctx.clock.now())),
    edges: { proposed: edges('proposed'), approved: edges('approved'), rejected: edges('rejected') },
    pendingProposals: ctx.store.number(pending),
    dreamBucket: ctx.store.number(`${pending} AND origin = 'dream'`),
    unembedded: indexStatus(ctx).unembedded,
  };
}
