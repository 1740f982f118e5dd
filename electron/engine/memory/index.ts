import type { CoreMemory, memoryMethods } from '#shared/api/memory.ts';
import { reinforcedWeight } from '#shared/weight.ts';
import {
  type Audience,
  callerIn,
  citeEdgesAmong,
  coreBlocks,
  findBlocks,
  insertCitation,
  knownScopes,
  reinforce,
  reviveNote,
} from '../data/index.ts';
import { type Context, estimateTokens, type Feature } from '../kernel/index.ts';
import { takeNote } from './blocks.ts';
import { inspect, trace } from './inspect.ts';

export { appendMessage, drawShortTermId, insertBlock, insertEdge, previewOf, takeNote } from './blocks.ts';
export { changeByVerdict, createByVerdict, stateOf } from './versions.ts';

/** The only thing that reinforces: being retrieved or sampled does not. Gives the ids that exist. */
export function cite(ctx: Context, audience: Audience, ids: readonly string[], answerId: string | null): string[] {
  return ctx.store.transaction(() => {
    const at = ctx.clock.now();
    const blocks = findBlocks(ctx, audience, new Set(ids));
    for (const block of blocks) {
      const weight = reinforcedWeight(block, at);
      reinforce(ctx, weight, at, block.id);
      insertCitation(ctx, { blockId: block.id, answerId, at, weight });
      reviveNote(ctx, block.id);
    }
    const cited = blocks.map((block) => block.id);
    citeEdgesAmong(ctx, { ids: cited });
    return cited;
  });
}

export function coreMemory(ctx: Context, audience: Audience): CoreMemory {
  const blocks = coreBlocks(ctx, audience);
  const tokens = blocks.reduce((sum, block) => sum + estimateTokens(block.text), 0);
  return { blocks, tokens, budget: ctx.settings.get().coreTokens };
}

export const memoryFeature: Feature<typeof memoryMethods> = {
  handlers: {
    'memory.inspect': (ctx, { id }, { caller }) => inspect(ctx, callerIn(caller), id),
    'memory.trace': (ctx, { id }, { caller }) => trace(ctx, callerIn(caller), id),
    'memory.core': (ctx, { scope }, { caller }) => coreMemory(ctx, callerIn(caller, scope)),
    'memory.scopes': (ctx, _, { caller }) => knownScopes(ctx, callerIn(caller)),
    'memory.observe': (ctx, note, { caller }) => ({
      id: takeNote(ctx, { ...note, origin: caller === 'client' ? 'mcp' : 'agent' }).id,
    }),
    'memory.cite': (ctx, { ids }, { caller }) => ({ cited: cite(ctx, callerIn(caller), ids, null) }),
  },
};
