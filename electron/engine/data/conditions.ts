import type { BlockFilter } from '#shared/api/explore.ts';
import { DAY } from '#shared/time.ts';
import { HALF_LIFE_DAYS } from '#shared/weight.ts';

export const BLOCKS = 'SELECT * FROM visible(memory_block) AS block';

export const MEMORY = `level IN ('knowledge', 'core') AND tier = 'ltm' AND status = 'active'`;

export const NOTE = `level = 'knowledge' AND tier = 'stm' AND status = 'active'`;

/** `weightAt` in SQL, at `@now`, so that sorting a whole store never leaves SQLite. A test holds the two together. */
export const WEIGHT = `iif(level = 'core', baseWeight, baseWeight * pow(0.5, max(0, @now - reinforcedAt) / (${DAY}.0 * CASE
  WHEN tier = 'ltm' THEN ${HALF_LIFE_DAYS.longTerm}
  WHEN level = 'knowledge' THEN ${HALF_LIFE_DAYS.note}
  ELSE ${HALF_LIFE_DAYS.conversation} END)))`;

/** A later claim has taken the place of this row of `proposal`. */
export const SUPERSEDED = `EXISTS (SELECT 1 FROM proposal_link CROSS JOIN visible(proposal) AS newer ON newer.id = fromId
  WHERE toId = proposal.id AND proposal_link.type = 'supersedes' AND +newer.state IN ('pending', 'approved'))`;

const ORPHAN = `block.level IN ('knowledge', 'core')
  AND NOT EXISTS (SELECT 1 FROM visible(edge) WHERE (fromId = block.id OR toId = block.id) AND state != 'rejected')
  AND NOT EXISTS (SELECT 1 FROM source WHERE sourceId = block.id)
  AND NOT EXISTS (SELECT 1 FROM source CROSS JOIN visible(memory_block) AS other ON other.id = sourceId
    WHERE blockId = block.id AND other.threadId IS NULL)`;

const HAS_EDGE = `block.id IN (SELECT fromId FROM visible(edge) WHERE state = @edges UNION SELECT toId FROM visible(edge) WHERE state = @edges)`;

/** A condition on a table called `block`. Its parameters are the filter's own fields. */
export function matching({ level, tier, type, scope, edges }: BlockFilter): string {
  const conditions = [
    level && 'block.level = @level',
    tier && 'block.tier = @tier',
    type && 'block.type = @type',
    scope !== undefined && 'block.scope IS @scope',
    edges && (edges === 'none' ? ORPHAN : HAS_EDGE),
  ];
  return conditions.filter(Boolean).join(' AND ') || 'TRUE';
}
