import { reinforcedWeight } from '#shared/weight.ts';
import type { Context } from '../kernel/index.ts';
import { findBlocks } from './blocks.ts';

/** The only thing that reinforces: being retrieved or sampled does not. Gives the ids that exist. */
export function cite(ctx: Context, ids: readonly string[], answerId: string | null): string[] {
  return ctx.store.transaction(() => {
    const at = ctx.clock.now();
    const blocks = findBlocks(ctx, [...new Set(ids)]);
    for (const block of blocks) {
      const weight = reinforcedWeight(block, at);
      ctx.store.run(
        'UPDATE memory_block SET baseWeight = ?, reinforcedAt = ?, citations = citations + 1 WHERE id = ?',
        weight,
        at,
        block.id,
      );
      ctx.store.insert('citation', { blockId: block.id, answerId, at, weight });
      if (block.status === 'archived')
        ctx.store.run(`UPDATE memory_block SET status = 'active' WHERE id = ?`, block.id);
    }
    const cited = blocks.map((block) => block.id);
    ctx.store.run(
      `UPDATE edge SET citations = citations + 1 WHERE state = 'approved'
         AND fromId IN (SELECT value FROM json_each(@ids)) AND toId IN (SELECT value FROM json_each(@ids))`,
      { ids: JSON.stringify(cited) },
    );
    return cited;
  });
}
