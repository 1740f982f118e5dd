import type { Inspection } from '#shared/api/memory.ts';
import type { Instant } from '#shared/time.ts';
import { weightAt } from '#shared/weight.ts';
import type { Context } from '../kernel/index.ts';
import { getBlock, previewOf } from './blocks.ts';
import { edgesOf } from './edges.ts';

const CITATIONS_SHOWN = 100;

export function inspect(ctx: Context, id: string): Inspection {
  const block = getBlock(ctx, id);
  const edges = edgesOf(ctx, id).map((edge) => ({
    ...edge,
    other: previewOf(getBlock(ctx, edge.fromId === id ? edge.toId : edge.fromId)),
  }));
  const citations = ctx.store.all<{ at: Instant; weight: number; answerId: string | null }>(
    'SELECT at, weight, answerId FROM citation WHERE blockId = ? ORDER BY at DESC LIMIT ?',
    id,
    CITATIONS_SHOWN,
  );
  return {
    block,
    weight: weightAt(block, ctx.clock.now()),
    edgesIn: edges.filter((edge) => edge.toId === id),
    edgesOut: edges.filter((edge) => edge.fromId === id),
    versions: ctx.store.all(
      `SELECT block_version.*, verdict."by" FROM block_version LEFT JOIN verdict ON verdict.id = verdictId WHERE blockId = ? ORDER BY version`,
      id,
    ),
    citedBy: citations.map(({ answerId, ...citation }) => ({
      ...citation,
      answer: answerId === null ? null : previewOf(getBlock(ctx, answerId)),
    })),
  };
}
