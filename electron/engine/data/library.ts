import type { ListQuery, ListSort } from '#shared/api/explore.ts';
import type { Block, EdgeState, Level, Tier } from '#shared/memory.ts';
import { DAY, type Instant } from '#shared/time.ts';
import { fold } from '../text/index.ts';
import { blockAt } from './blocks.ts';
import { BLOCKS, matching, MEMORY, WEIGHT } from './conditions.ts';
import { amount, column, folded, rows } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

const ORDERS: Record<ListSort, string> = {
  level: `CASE level WHEN 'core' THEN 0 WHEN 'knowledge' THEN 1 + (tier = 'stm') WHEN 'episode' THEN 3 ELSE 4 END, createdAt DESC`,
  newest: 'createdAt DESC',
  oldest: 'createdAt',
  strongest: `${WEIGHT} DESC`,
  weakest: WEIGHT,
  cited: 'citations DESC, createdAt DESC',
};

export function pageOfBlocks(
  ctx: WithStore,
  audience: Audience,
  query: ListQuery,
  now: Instant,
): { blocks: Block[]; total: number } {
  const { filter, search, retired, sort, offset, limit } = query;
  const words = fold(search).match(/[^\s\0]+/g) ?? [];
  const hasWords = `NOT EXISTS (SELECT 1 FROM json_each(@words) WHERE NOT instr(${folded('text')}, value))`;
  const from = `FROM visible(memory_block) AS block
    WHERE ${retired ? `status IN ('archived', 'superseded', 'pruned')` : `status = 'active'`} AND ${matching(filter)}
    ${words.length > 0 ? `AND (block.id = @id OR ${hasWords})` : ''}`;
  const params = { ...filter, words, id: search.trim(), now, offset, limit };
  // Sorting keys alone keeps the texts out of the sorter.
  const seqs = column<number, [Audience, object]>(
    `SELECT seq ${from} ORDER BY ${ORDERS[sort]}, seq DESC LIMIT @limit OFFSET @offset -- scans`,
  )(ctx, audience, params);
  const isLastPage = seqs.length < limit && (seqs.length > 0 || offset === 0);
  return {
    blocks: seqs.flatMap((seq) => blockAt(ctx, audience, seq) ?? []),
    total: isLastPage
      ? offset + seqs.length
      : amount<[Audience, object]>(`SELECT count(*) ${from} -- scans`)(ctx, audience, params),
  };
}

/** Oldest first, from after a place. */
export const blocksInOrder = rows<
  Block,
  [Audience, { level: Level; tier: Tier; created: Instant; seq: number; limit: number }]
>(
  `${BLOCKS} WHERE level = @level AND tier = @tier AND status = 'active' AND (createdAt, seq) > (@created, @seq)
   ORDER BY createdAt, seq LIMIT @limit`,
);

// Figures

export const blockCounts = rows<Pick<Block, 'level' | 'tier' | 'status'> & { count: number }, [Audience]>(
  'SELECT level, tier, status, count(*) AS count FROM visible(memory_block) GROUP BY level, tier, status -- scans',
);
export const weightCounts = rows<
  { tier: Tier; bin: number; count: number },
  [Audience, { now: Instant; bins: number }]
>(
  `SELECT tier, min(@bins - 1, floor(${WEIGHT} * @bins)) AS bin, count(*) AS count
   FROM visible(memory_block) WHERE status = 'active' GROUP BY 1, 2 -- scans`,
);
export const mostCited = rows<Block, [Audience, limit: number]>(
  `${BLOCKS} WHERE citations > 0 AND status = 'active' ORDER BY citations DESC, seq DESC LIMIT ?`,
);
export const edgeCounts = rows<{ state: EdgeState; count: number; oldestAt: Instant }, [Audience]>(
  'SELECT state, count(*) AS count, min(createdAt) AS oldestAt FROM visible(edge) GROUP BY state -- scans',
);
export const believedSince = column<Instant, [Audience]>(
  `SELECT believedFrom FROM visible(memory_block) WHERE ${MEMORY}`,
);
export const countFaded = amount<[Audience, { now: Instant; below: number }]>(
  `SELECT count(*) FROM visible(memory_block) WHERE ${MEMORY} AND ${WEIGHT} < @below`,
);

/** Naming every level lets SQLite read a range of dates from the index. */
const SHORT_TERM = `FROM visible(memory_block) WHERE level IN ('message', 'episode', 'knowledge') AND tier = 'stm' AND status = 'active'`;
export const countShortTerm = amount<[Audience, from: Instant, until: Instant]>(
  `SELECT count(*) ${SHORT_TERM} AND createdAt >= ? AND createdAt < ?`,
);
export const shortTermByDay = rows<
  { daysAgo: number; count: number; notes: number },
  [Audience, { now: Instant; since: Instant }]
>(
  `SELECT CAST((@now - createdAt) / ${DAY} AS INTEGER) AS daysAgo, count(*) AS count, sum(level = 'knowledge') AS notes
   ${SHORT_TERM} AND createdAt > @since AND createdAt <= @now GROUP BY 1`,
);
