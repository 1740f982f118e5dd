import type { BlockFilter, GraphNode } from '#shared/api/explore.ts';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BIRTH_WEIGHT } from '#shared/weight.ts';
import type { Context } from '../../kernel/index.ts';
import { getBlock, stateOf, versionsOf } from '../../memory/index.ts';
import { matching, summaryOf } from '../selection.ts';

/** What a picture of the store is taken through. */
export interface Lens {
  filter: BlockFilter;
  asOf?: Instant | undefined;
}

export const AMONG_IDS = 'IN (SELECT value FROM json_each(@ids))';

/** A table of the blocks that meet a condition today, each in the state that it had at `@asOf`. */
export function blocksThrough({ asOf }: Lens, today: string): string {
  const blocks = `(SELECT * FROM memory_block WHERE ${today})`;
  if (asOf === undefined) return `${blocks} block`;
  const state = ['level', 'tier', 'type', 'status', 'scope'].map(
    (column) => `iif(past.blockId IS NULL, present.${column}, past.${column}) AS ${column}`,
  );
  return `(SELECT seq, id, threadId, createdAt, citations, baseWeight, reinforcedAt, ${state.join(', ')}
    FROM ${blocks} present LEFT JOIN block_version past ON past.blockId = id
      AND past.version = (SELECT max(version) FROM block_version WHERE blockId = id AND at <= @asOf)
    WHERE iif(present.verdictId IS NULL, createdAt <= @asOf, past.blockId IS NOT NULL)) block`;
}

export function lensParams(ctx: Context, { filter, asOf }: Lens): Record<string, unknown> {
  return { ...filter, asOf: asOf ?? Infinity, now: asOf ?? ctx.clock.now() };
}

/** Those that the lens lets through, in the order given. */
export function visibleAmong(ctx: Context, ids: readonly string[], lens: Lens): string[] {
  const visible = new Set(
    ctx.store.column<string>(
      `SELECT id FROM ${blocksThrough(lens, `id ${AMONG_IDS}`)}
       WHERE status NOT IN ('unlisted', 'retracted') AND ${matching(lens.filter)}`,
      { ...lensParams(ctx, lens), ids: JSON.stringify(ids) },
    ),
  );
  return ids.filter((id) => visible.has(id));
}

function asItWas(ctx: Context, block: Block, asOf: Instant): Block {
  const version = versionsOf(ctx, block.id).findLast(({ at }) => at <= asOf);
  const cited = ctx.store.all<{ at: Instant; weight: number }>(
    'SELECT at, weight FROM citation WHERE blockId = ? AND at <= ? ORDER BY at',
    block.id,
    asOf,
  );
  return {
    ...block,
    ...stateOf(version ?? block),
    citations: cited.length,
    baseWeight: cited.at(-1)?.weight ?? BIRTH_WEIGHT,
    reinforcedAt: cited.at(-1)?.at ?? block.believedFrom ?? block.createdAt,
  };
}

export function nodeOf(ctx: Context, id: string, depth: number, { asOf }: Lens): GraphNode {
  const block = getBlock(ctx, id);
  const summary = asOf === undefined ? summaryOf(block, ctx.clock.now()) : summaryOf(asItWas(ctx, block, asOf), asOf);
  return { ...summary, depth };
}
