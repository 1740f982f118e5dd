import type { Hit, Recalled } from '#shared/api/recall.ts';
import { weightAt } from '#shared/weight.ts';
import type { Context } from '../kernel/index.ts';
import { getBlock, previewOf } from '../memory/index.ts';
import { countUnembedded } from './backlog.ts';
import type { Filter } from './filter.ts';
import { similarTo } from './similar.ts';

export interface Query extends Filter {
  cue: string;
  k?: number;
  /** Goes by words alone: no model is loaded, and nothing is written. */
  lexicalOnly?: boolean;
  signal?: AbortSignal;
}

export async function recall(ctx: Context, query: Query): Promise<Recalled> {
  const started = performance.now();
  const hits = (await similarTo(ctx, query.cue, query)).map(({ id, similarity }): Hit => {
    const block = getBlock(ctx, id);
    const signals = { lexical: similarity, semantic: similarity, lifecycle: weightAt(block, ctx.clock.now()) };
    return { ...previewOf(block), externalId: block.externalId, score: similarity, signals };
  });
  const embedder = ctx.models.embedder();
  const ms = { embed: 0, search: performance.now() - started };
  return { cue: query.cue, ms, hits, lexicalOnly: !embedder, unembedded: countUnembedded(ctx.store, embedder) };
}
