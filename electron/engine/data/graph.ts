import type { BlockFilter, GraphLink, Point } from '#shared/api/explore.ts';
import type { Block, Source } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { matching, WEIGHT } from './conditions.ts';
import { among, amount, column, type IdList, type Query, row, rows, value, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

/** What a picture of the store is taken through. */
export interface Lens {
  audience: Audience;
  filter: BlockFilter;
  asOf?: Instant | undefined;
}

export type Way = 'edges' | 'sources' | 'derived';

const AMONG_IDS = among('@ids');

/** Runs a query whose parameters are the lens's fields, and any others. */
function through<Result>(
  ctx: WithStore,
  { audience, filter, asOf }: Lens,
  query: Query<[Audience, object], Result>,
  params = {},
): Result {
  return query(ctx, audience, { ...filter, asOf: asOf ?? Infinity, ...params });
}

/** A table of the blocks that meet a condition today, each in the state that it had at `@asOf`. */
function blocksThrough({ asOf }: Lens, today: string): string {
  const blocks = `(SELECT * FROM visible(memory_block) WHERE ${today})`;
  if (asOf === undefined) return `${blocks} AS block`;
  const state = ['level', 'tier', 'type', 'status', 'scope'].map(
    (name) => `iif(past.blockId IS NULL, present.${name}, past.${name}) AS ${name}`,
  );
  return `(SELECT seq, id, threadId, createdAt, citations, baseWeight, reinforcedAt, ${state.join(', ')}
    FROM ${blocks} AS present LEFT JOIN block_version AS past ON past.blockId = id
      AND past.version = (SELECT max(version) FROM block_version WHERE blockId = id AND at <= @asOf)
    WHERE iif(present.verdictId IS NULL, createdAt <= @asOf, past.blockId IS NOT NULL)) AS block`;
}

/** Those that the lens lets through, in the order given. */
export function passingAmong(ctx: WithStore, ids: readonly string[], lens: Lens): string[] {
  const sql = `SELECT id FROM ${blocksThrough(lens, `id ${AMONG_IDS}`)} WHERE status NOT IN ('unlisted', 'retracted') AND ${matching(lens.filter)}`;
  const passing = new Set(through<string[]>(ctx, lens, column(sql), { ids }));
  return ids.filter((id) => passing.has(id));
}

/** Core, then the knowledge that weighs the most; or episodes, where the lens asks for those. */
export function strongest(ctx: WithStore, lens: Lens, now: Instant, limit: number): { ids: string[]; total: number } {
  const levels =
    lens.filter.level === 'episode' || lens.filter.type === 'episode' ? `'episode'` : `'core', 'knowledge'`;
  const from = `FROM ${blocksThrough(lens, `level IN (${levels})`)} WHERE status = 'active' AND ${matching(lens.filter)}`;
  const order = `ORDER BY level = 'core' DESC, ${WEIGHT} * ln(3 + citations) DESC, seq DESC LIMIT @limit`;
  const ids = through<string[]>(ctx, lens, column(`SELECT id ${from} ${order}`), { now, limit });
  return { ids, total: ids.length < limit ? ids.length : through(ctx, lens, amount(`SELECT count(*) ${from}`)) };
}

// Links

/** The edges that there were at `@asOf`, in the state that the lens wants. One that was decided later was then still proposed. */
function edgesThrough({ filter: { edges } }: Lens): string {
  return `(SELECT edge.id, fromId, toId, type, edge.reason, edge.proposalId, citations, iif(verdict.at > @asOf, 'proposed', state) AS state
    FROM visible(edge) AS edge LEFT JOIN verdict ON verdict.id = verdictId WHERE createdAt <= @asOf) AS shown
    WHERE ${edges === undefined || edges === 'none' ? `state != 'rejected'` : 'state = @edges'}`;
}

/** The ids that are one step from any of these, by any of the ways. */
export function neighboursOf(ctx: WithStore, ids: readonly string[], ways: readonly Way[], lens: Lens): string[] {
  const steps: Record<Way, string> = {
    edges: `SELECT toId FROM ${edgesThrough(lens)} AND fromId ${AMONG_IDS} UNION ALL SELECT fromId FROM ${edgesThrough(lens)} AND toId ${AMONG_IDS}`,
    sources: `SELECT id FROM source CROSS JOIN visible(memory_block) ON id = sourceId WHERE blockId ${AMONG_IDS} ORDER BY quote IS NULL, source.rowid`,
    derived: `SELECT id FROM source CROSS JOIN visible(memory_block) ON id = blockId WHERE sourceId ${AMONG_IDS}`,
  };
  return [...new Set(ways.flatMap((way) => through<string[]>(ctx, lens, column(steps[way]), { ids })))];
}

// In both queries, the plus keeps SQLite from looking up every pair of ids.

export function edgesAmong(ctx: WithStore, ids: readonly string[], lens: Lens): GraphLink[] {
  const sql = `SELECT 'edge ' || id AS id, fromId, toId, type, state, reason, proposalId, citations
    FROM ${edgesThrough(lens)} AND fromId ${AMONG_IDS} AND +toId ${AMONG_IDS} ORDER BY +shown.id`;
  return through<GraphLink[]>(ctx, lens, rows(sql), { ids });
}

export const sourceRowsAmong = rows<Source & { sourceId: string }, [{ ids: IdList }]>(
  `SELECT blockId, sourceId, quote FROM source WHERE blockId ${AMONG_IDS} AND +sourceId ${AMONG_IDS} ORDER BY +rowid`,
);

// Conversations

const MESSAGES = `FROM visible(memory_block) WHERE level = 'message' AND +status = 'active' AND +createdAt <= @asOf`;
const span = row<{ firstId: string | null; messages: number }, [Audience, object]>(
  `SELECT id AS firstId, min(position), count(*) AS messages ${MESSAGES} AND threadId = @threadId`,
);

export function messagesThrough(ctx: WithStore, threadId: string, lens: Lens): ReturnType<typeof span> {
  return through(ctx, lens, span, { threadId });
}

/** The newest first. */
export function conversationIds(ctx: WithStore, lens: Lens): string[] {
  const sql = `SELECT id FROM thread WHERE kind = 'conversation' AND NOT incognito AND ${lens.filter.scope === undefined ? 'TRUE' : 'scope IS @scope'}
    AND EXISTS (SELECT 1 ${MESSAGES} AND threadId = thread.id) ORDER BY updatedAt DESC`;
  return through<string[]>(ctx, lens, column(sql));
}

/** At most so many of its messages, evenly spread, and of a long one only the start. */
export const excerptsOf = rows<
  Pick<Block, 'id' | 'text'>,
  [Audience, { threadId: string; most: number; chars: number }]
>(
  `SELECT id, substr(text, 1, @chars) AS text FROM visible(memory_block)
   WHERE threadId = @threadId AND level = 'message' AND +status = 'active'
     AND position % (SELECT 1 + CAST((nextPosition - 1) / @most AS INTEGER) FROM thread WHERE id = @threadId) = 0
   ORDER BY position LIMIT @most`,
);
/** The conversations that these blocks came from. */
export const provenanceOf = rows<Source & { threadId: string }, [Audience, ids: IdList]>(
  `SELECT blockId, threadId, max(quote) AS quote FROM source CROSS JOIN visible(memory_block) ON id = sourceId
   WHERE blockId ${among()} AND threadId IS NOT NULL GROUP BY blockId, threadId`,
);
/** The tops of a conversation's tree: its root episode, and any messages that no episode covers yet. */
export const rootsOf = column<string, [Audience, threadId: string]>(
  `SELECT id FROM visible(memory_block) AS block WHERE threadId = ? AND +status = 'active' AND NOT EXISTS (
     SELECT 1 FROM source CROSS JOIN visible(memory_block) AS parent ON parent.id = blockId
     WHERE sourceId = block.id AND +parent.level = 'episode' AND parent.status = 'active')
   ORDER BY position`,
);
export const earliestAt = value<Instant, [Audience]>(
  `SELECT min(at) FROM (SELECT min(at) AS at FROM block_version
     UNION ALL SELECT min(createdAt) FROM visible(memory_block) WHERE level = 'message' AND tier = 'stm' AND status = 'active') -- scans`,
);

// Places on the map

export const placeOf = row<Point, [Audience, id: string]>(
  'SELECT x, y FROM map_place CROSS JOIN visible(memory_block) AS block ON id = blockId AND block.level = map_place.level WHERE blockId = ?',
);
/** A block that has been forgotten since it was drawn is passed over. */
export const savePlace = write<[Point & { id: string }]>(
  'INSERT OR REPLACE INTO map_place SELECT id, level, @x, @y FROM memory_block WHERE id = @id',
);
export const dropPlaces = write('DELETE FROM map_place');
