import type { GraphLink } from '#shared/api/explore.ts';
import type { Context } from '../../kernel/index.ts';
import { AMONG_IDS, type Lens, lensParams } from './lens.ts';

/** The edges that there were at `@asOf`. One that was decided later was then still proposed. */
const EDGES = `(SELECT edge.id, fromId, toId, type, edge.reason, edge.proposalId, citations,
    iif(verdict.at > @asOf, 'proposed', state) AS state
  FROM edge LEFT JOIN verdict ON verdict.id = verdictId WHERE createdAt <= @asOf)`;

function edgeWanted({ filter: { edges } }: Lens): string {
  return edges === undefined || edges === 'none' ? `state != 'rejected'` : 'state = @edges';
}

export type Way = 'edges' | 'sources' | 'derived';

/** The ids that are one step from any of these, by any of the ways. */
export function neighboursOf(ctx: Context, ids: readonly string[], ways: readonly Way[], lens: Lens): string[] {
  const steps: Record<Way, string> = {
    edges: `SELECT toId FROM ${EDGES} WHERE fromId ${AMONG_IDS} AND ${edgeWanted(lens)}
      UNION ALL SELECT fromId FROM ${EDGES} WHERE toId ${AMONG_IDS} AND ${edgeWanted(lens)}`,
    sources: `SELECT sourceId FROM source WHERE blockId ${AMONG_IDS} ORDER BY quote IS NULL, rowid`,
    derived: `SELECT blockId FROM source WHERE sourceId ${AMONG_IDS}`,
  };
  const params = { ...lensParams(ctx, lens), ids: JSON.stringify(ids) };
  return [...new Set(ways.flatMap((way) => ctx.store.column<string>(steps[way], params)))];
}

// In both queries, the plus keeps SQLite from looking up every pair of ids.

export function edgesAmong(ctx: Context, ids: readonly string[], lens: Lens): GraphLink[] {
  return ctx.store.all<GraphLink>(
    `SELECT 'edge ' || id AS id, fromId, toId, type, state, reason, proposalId, citations FROM ${EDGES} shown
     WHERE fromId ${AMONG_IDS} AND +toId ${AMONG_IDS} AND ${edgeWanted(lens)} ORDER BY shown.id`,
    { ...lensParams(ctx, lens), ids: JSON.stringify(ids) },
  );
}

export function sourcesAmong(ctx: Context, ids: readonly string[]): GraphLink[] {
  return ctx.store
    .all<{ blockId: string; sourceId: string; quote: string | null }>(
      `SELECT blockId, sourceId, quote FROM source WHERE blockId ${AMONG_IDS} AND +sourceId ${AMONG_IDS} ORDER BY rowid`,
      { ids: JSON.stringify(ids) },
    )
    .map(({ blockId, sourceId, quote }) => sourceLink(blockId, sourceId, quote));
}

export function sourceLink(fromId: string, toId: string, quote: string | null): GraphLink {
  const id = `source ${fromId} ${toId}`;
  return { id, fromId, toId, type: 'source', state: 'approved', reason: quote, proposalId: null, citations: 0 };
}

export function distinct(links: readonly GraphLink[]): GraphLink[] {
  return [...new Map(links.map((link) => [link.id, link])).values()];
}
