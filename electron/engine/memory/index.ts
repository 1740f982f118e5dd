import type { CoreMemory, memoryMethods } from '#shared/api/memory.ts';
import { type Block, hasLapsed } from '#shared/memory.ts';
import { reinforcedWeight } from '#shared/weight.ts';
import {
  type Audience,
  citeEdgesAmong,
  coreBlocks,
  findBlocks,
  insertCitation,
  isInDoubt,
  knownScopes,
  reinforce,
  reviveNote,
  scopeToWrite,
} from '../data/index.ts';
import { type Context, estimateTokens, type Feature } from '../kernel/index.ts';
import { takeNote } from './blocks.ts';
import { inspect, trace } from './inspect.ts';

export { appendMessage, drawShortTermId, insertBlock, insertEdge, previewOf, takeNote, wordsOf } from './blocks.ts';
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
  // A client takes core as true. The user and the budget need all of it.
  const holds = (block: Block): boolean => !hasLapsed(block, ctx.clock.now()) && !isInDoubt(ctx, audience, block.id);
  const blocks = coreBlocks(ctx, audience).filter((block) => audience.kind !== 'client' || holds(block));
  const tokens = blocks.reduce((sum, block) => sum + estimateTokens(block.text), 0);
  return { blocks, tokens, budget: ctx.settings.get().coreTokens };
}

export const memoryFeature: Feature<typeof memoryMethods> = {
  handlers: {
    'memory.inspect': (ctx, { id }, { audience }) => inspect(ctx, audience, id),
    'memory.trace': (ctx, { id }, { audience }) => trace(ctx, audience, id),
    'memory.core': (ctx, _, { audience }) => coreMemory(ctx, audience),
    'memory.scopes': (ctx, _, { audience }) => knownScopes(ctx, audience),
    'memory.observe'(ctx, note, { audience }) {
      const { client } = audience;
      const by = client ? ({ origin: 'mcp', madeBy: client.id } as const) : ({ origin: 'agent' } as const);
      return { id: takeNote(ctx, { ...note, ...by, scope: scopeToWrite(audience, note.scope) }, audience).id };
    },
    'memory.cite': (ctx, { ids }, { audience }) => ({ cited: cite(ctx, audience, ids, null) }),
  },
};
