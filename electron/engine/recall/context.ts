import type { RecalledContext } from '#shared/api/recall.ts';
import type { Block } from '#shared/memory.ts';
import { isoDay } from '#shared/time.ts';
import { type Context, element, estimateTokens } from '../kernel/index.ts';
import { getBlock } from '../memory/index.ts';
import { recall } from './search.ts';

export interface ContextQuery {
  cue: string;
  /** The turns before the cue, oldest first, for a follow-up that makes no sense without them. */
  recentTurns?: readonly string[];
  scope?: string | null;
  budget: number;
  /** What the prompt holds already. */
  exclude?: (block: Block) => boolean;
  /** Goes by words alone: no model is loaded, and nothing is written. */
  lexicalOnly?: boolean;
  signal?: AbortSignal;
}

export async function recallContext(ctx: Context, query: ContextQuery): Promise<RecalledContext> {
  const recalled = await recall(ctx, { ...query, k: 30 });
  const lines: string[] = [];
  const hits = recalled.hits.filter((hit) => {
    const block = getBlock(ctx, hit.id);
    const line = element('memory', { id: block.id, date: isoDay(block.createdAt, block.utcOffset) }, block.text);
    const fits = estimateTokens([...lines, line].join('\n')) <= query.budget;
    return hit.score > 0.2 && block.level !== 'core' && !query.exclude?.(block) && fits && lines.push(line) > 0;
  });
  const text = lines.join('\n');
  return { text, tokens: estimateTokens(text), hits, lexicalOnly: recalled.lexicalOnly };
}
