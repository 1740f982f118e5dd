import { api, type Client } from '#shared/api/index.ts';
import type { Caller, Method } from '#shared/api/method.ts';
import { ReverieError } from '#shared/errors.ts';
import { explainStoreError } from './data/index.ts';
import type { AnyFeature } from './features.ts';
import { type Call, type Context, parseInput, StoreHeld } from './kernel/index.ts';

export type Dispatch = (caller: Caller, name: string, input: unknown, signal?: AbortSignal) => Promise<unknown>;

type Handler = (ctx: Context, input: unknown, call: Call) => unknown;

const METHODS = new Map<string, Method>(Object.entries(api));

/** Every call from every transport is checked here: who may make it, and what it may hold. */
export function createDispatch(ctx: Context, features: readonly AnyFeature[], closing: AbortSignal): Dispatch {
  const handlers = new Map(features.flatMap((feature) => Object.entries(feature.handlers) as [string, Handler][]));
  return async (caller, name, input, signal) => {
    const method = METHODS.get(name);
    const handler = handlers.get(name);
    if (!method || !handler) throw new ReverieError('not-found', `There is no method "${name.slice(0, 100)}".`);
    if (!method.callers.includes(caller)) throw new ReverieError('forbidden', `Only the user can call ${name}.`);
    const call = { caller, signal: signal ? AbortSignal.any([signal, closing]) : closing };
    for (;;) {
      if (closing.aborted) throw new ReverieError('unavailable', 'Reverie is closing. Start it again.');
      try {
        return await handler(ctx, parseInput(method.input, input ?? {}), call);
      } catch (error) {
        if (!(error instanceof StoreHeld)) throw explainStoreError(error, ctx.dataFolder.storeFile);
        await ctx.writable();
      }
    }
  };
}

export function clientOver(dispatch: Dispatch, subscribe: Client['subscribe'], caller: Caller): Client {
  return { call: ((name, input, signal) => dispatch(caller, name, input, signal)) as Client['call'], subscribe };
}
