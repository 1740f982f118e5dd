import type { Stats } from '#shared/api/explore.ts';
import type { BlockStatus, EdgeState, Level, Tier } from '#shared/memory.ts';
import { type Audience, blockCounts, edgeCounts, mostCited, pendingCounts, weightCounts } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { indexStatus } from '../recall/index.ts';
import { summaryOf } from './graph/nodes.ts';

const BINS = 10;
const MOST_CITED = 10;

type Tally<Fields> = Fields & { count: number };

function tally<Fields>(rows: Tally<Fields>[], keep: (row: Fields) => boolean): number {
  return rows.reduce((sum, row) => (keep(row) ? sum + row.count : sum), 0);
}

function countBlocks(
  ctx: Context,
  audience: Audience,
): Pick<Stats, 'blocks' | 'levels' | 'tiers' | 'levelsByTier' | 'retired'> {
  const rows = blockCounts(ctx, audience);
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

function weightHistogram(ctx: Context, audience: Audience): Stats['weights'] {
  const rows = weightCounts(ctx, audience, { now: ctx.clock.now(), bins: BINS });
  return Array.from({ length: BINS }, (_, bin) => {
    const inTier = (tier: Tier): number => tally(rows, (row) => row.bin === bin && row.tier === tier);
    return { from: bin / BINS, to: (bin + 1) / BINS, stm: inTier('stm'), ltm: inTier('ltm') };
  });
}

export function memoryStats(ctx: Context, audience: Audience): Stats {
  const edges = edgeCounts(ctx, audience);
  const inState = (state: EdgeState): number => tally(edges, (row) => row.state === state);
  const pending = pendingCounts(ctx, audience);
  return {
    ...countBlocks(ctx, audience),
    weights: weightHistogram(ctx, audience),
    mostCited: mostCited(ctx, audience, MOST_CITED).map((block) => summaryOf(block, ctx.clock.now())),
    edges: { proposed: inState('proposed'), approved: inState('approved'), rejected: inState('rejected') },
    pendingProposals: tally(pending, () => true),
    dreamBucket: tally(pending, ({ origin }) => origin === 'dream'),
    unembedded: indexStatus(ctx).unembedded,
  };
}
