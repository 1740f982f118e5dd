import type { Caller } from '#shared/api/method.ts';
import type { memoryMethods } from '#shared/api/memory.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { findBlock, knownScopes } from './blocks.ts';
import { cite } from './citations.ts';
import { coreMemory } from './core.ts';
import { inspect } from './inspect.ts';
import { takeNote } from './notes.ts';
import { trace } from './trace.ts';

/** What is unlisted, an incognito message above all, is for the user's eyes only. */
export function visibleTo(ctx: Context, caller: Caller, id: string): string {
  if (caller !== 'user' && findBlock(ctx, id)?.status === 'unlisted')
    throw new ReverieError('not-found', `There is no memory ${id}.`);
  return id;
}

export const memoryFeature: Feature<typeof memoryMethods> = {
  handlers: {
    'memory.inspect': (ctx, { id }, { caller }) => inspect(ctx, visibleTo(ctx, caller, id)),
    'memory.trace': (ctx, { id }, { caller }) => trace(ctx, visibleTo(ctx, caller, id)),
    'memory.core': (ctx, { scope }) => coreMemory(ctx, scope),
    'memory.scopes': knownScopes,
    'memory.observe': (ctx, note, { caller }) => ({
      id: takeNote(ctx, { ...note, origin: caller === 'client' ? 'mcp' : 'agent' }).id,
    }),
    'memory.cite': (ctx, { ids }) => ({ cited: cite(ctx, ids, null) }),
  },
};
