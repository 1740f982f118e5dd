import type { Block } from '#shared/memory.ts';
import type { Context } from '../../kernel/index.ts';
import { selectBlocks } from '../../memory/index.ts';

/** Up from a message or an episode to what was drawn from it, and on through each fact that replaced another. */
const SUCCESSORS = `
  WITH RECURSIVE said (id) AS (
    SELECT @id UNION SELECT sourceId FROM said JOIN memory_block USING (id) JOIN source ON blockId = id WHERE level = 'episode'
  ), drawn (id) AS (
    SELECT blockId FROM said CROSS JOIN source ON sourceId = said.id
  ), later (id, changed) AS (
    SELECT id, FALSE FROM drawn
    UNION
    -- A merge supersedes too, but ends nothing: only a fact that has stopped holding has been replaced.
    SELECT fromId, changed OR old.validUntil IS NOT NULL FROM later
    CROSS JOIN memory_block AS old USING (id) CROSS JOIN edge ON toId = old.id
    WHERE old.status = 'superseded' AND edge.type = 'supersedes' AND state = 'approved'
  )
  SELECT id FROM later WHERE changed AND id NOT IN drawn`;

/** The memories that now hold in place of a fact which this block stated. */
export function replacementsOf(ctx: Context, { id, tier }: Block): Block[] {
  return tier === 'ltm' ? [] : selectBlocks(ctx, `id IN (${SUCCESSORS}) AND +status = 'active'`, { id });
}
