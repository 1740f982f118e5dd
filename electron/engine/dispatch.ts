import { type Sender, UNNAMED_CLIENT, type Visitor } from '#shared/api/clients.ts';
import { api, type Client } from '#shared/api/index.ts';
import type { Caller, Method } from '#shared/api/method.ts';
import { ReverieError } from '#shared/errors.ts';
import { admit, isHook, leaveReceipt, withOwnCounts } from './clients/index.ts';
import { explainStoreError } from './data/index.ts';
import type { AnyFeature } from './features.ts';
import { type Call, type Context, parseInput, StoreHeld } from './kernel/index.ts';
import { respellScopes } from './projects/index.ts';

export type Dispatch = (sender: Sender, name: string, input: unknown, signal?: AbortSignal) => Promise<unknown>;

type Handler = (ctx: Context, input: unknown, call: Call) => unknown;

const METHODS = new Map<string, Method>(Object.entries(api));

function textAt(input: unknown, key: string): string | undefined {
  const field: unknown = typeof input === 'object' && input !== null ? Reflect.get(input, key) : undefined;
  return typeof field === 'string' ? field : undefined;
}

/** A hook's reply is for a client, whoever asks for it. Before hooks said whose they were, all were Claude Code's. */
function visitorOf(sender: Sender, name: string, input: unknown): Visitor {
  const said = typeof sender === 'string' ? { client: isHook(name) ? 'claude-code' : UNNAMED_CLIENT } : sender;
  return { connected: false, folder: textAt(input, 'cwd'), ...said };
}

/** Every call from every transport is checked here: who may make it, what it may hold, and whom it reads for. */
export function createDispatch(ctx: Context, features: readonly AnyFeature[], closing: AbortSignal): Dispatch {
  const handlers = new Map(features.flatMap((feature) => Object.entries(feature.handlers) as [string, Handler][]));
  return async (sender, name, given, cancelled) => {
    const method = METHODS.get(name);
    const handler = handlers.get(name);
    const caller: Caller = typeof sender === 'string' ? sender : 'client';
    if (!method || !handler) throw new ReverieError('not-found', `There is no method "${name.slice(0, 100)}".`);
    if (!method.callers.includes(caller)) throw new ReverieError('forbidden', `Only the user can call ${name}.`);
    const signal = cancelled ? AbortSignal.any([cancelled, closing]) : closing;
    for (;;) {
      if (closing.aborted) throw new ReverieError('unavailable', 'Reverie is closing. Start it again.');
      try {
        const input = parseInput(method.input, given ?? {});
        respellScopes(ctx, input);
        const scope = textAt(input, 'scope');
        if (caller !== 'client' && !isHook(name)) {
          const audience = {
            kind: caller === 'agent' ? 'chat' : caller,
            scope: scope ?? null,
            threadId: null,
          } as const;
          return await handler(ctx, input, { caller, signal, audience });
        }
        const admitted = admit(ctx, visitorOf(sender, name, input), name, scope);
        const { audience, place } = admitted;
        const reply = await handler(ctx, input, { caller, signal, audience, place });
        leaveReceipt(ctx, admitted, name, reply);
        return withOwnCounts(ctx, audience, reply);
      } catch (error) {
        if (!(error instanceof StoreHeld)) throw explainStoreError(error, ctx.dataFolder.storeFile);
        await ctx.writable();
      }
    }
  };
}

export function clientOver(dispatch: Dispatch, subscribe: Client['subscribe'], sender: Sender): Client {
  return { call: ((name, input, signal) => dispatch(sender, name, input, signal)) as Client['call'], subscribe };
}
