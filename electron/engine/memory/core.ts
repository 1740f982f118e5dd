import type { CoreMemory } from '#shared/api/memory.ts';
import type { Block } from '#shared/memory.ts';
import { type Context, estimateTokens } from '../kernel/index.ts';
import { selectBlocks } from './blocks.ts';

/** In a stable order, so that a prompt which starts with it caches. With no scope, all of it. */
export function coreBlocks(ctx: Context, scope: string | null): Block[] {
  return selectBlocks(
    ctx,
    `level = 'core' AND tier = 'ltm' AND status = 'active' AND (@scope IS NULL OR scope IS NULL OR scope = @scope) ORDER BY seq`,
    { scope },
  );
}

export function coreMemory(ctx: Context, scope: string | null = null): CoreMemory {
  const blocks = coreBlocks(ctx, scope);
  const tokens = blocks.reduce((sum, block) => sum + estimateTokens(block.text), 0);
  return { blocks, tokens, budget: ctx.settings.get().coreTokens };
}
