import type { ServerContext } from '@modelcontextprotocol/server';
import type { Visitor } from '#shared/api/clients.ts';
import type { Client } from '#shared/api/index.ts';
import { SECOND } from '#shared/time.ts';
import { connectSocket } from '../socket/connect.ts';
import type { Host } from '../wiring/index.ts';
import { locate } from '../wiring/paths.ts';

export interface McpEngine {
  /** Each call is a wake. `user` is only for what the user has confirmed in their client's own dialog. */
  callAs: (caller: 'user' | Visitor) => Client['call'];
  close(): Promise<void>;
}

/** The engine, as one request reaches it. */
export type Reach = (context: ServerContext) => Pick<McpEngine, 'callAs'> & { call: Client['call']; visitor: Visitor };

const LOOK_FOR_APP_EVERY_MS = 15 * SECOND;

/** Uses the app while it runs, and hosts the engine itself while it does not. Either may change between two calls. */
export function reachEngine(env: NodeJS.ProcessEnv): McpEngine {
  const { storeFile } = locate(env);
  let own: Promise<Host> | undefined;
  let calls = 0;

  function ownHost(): Promise<Host> {
    const opening = (own ??= import('../wiring/index.ts').then(({ openHost }) => openHost({ env, lifetime: 'long' })));
    // The caller is told; the next one tries afresh.
    opening.catch(() => (own = undefined));
    return opening;
  }

  async function closeOwn(): Promise<void> {
    const closing = own;
    own = undefined;
    await closing?.then(
      (host) => host.close(),
      () => undefined,
    );
  }

  /** The app has the key and the warm model, so background work is better left to it. */
  async function giveWayToApp(): Promise<void> {
    const app = own && (await connectSocket(storeFile, 'client'));
    await app?.close();
    if (app && calls === 0) await closeOwn();
  }

  function callAs(caller: 'user' | Visitor): Client['call'] {
    return async (name, input, signal) => {
      calls++;
      const app = await connectSocket(storeFile, caller);
      try {
        const client = app ?? (await ownHost()).client(caller);
        const result = await client.call(name, input, signal);
        await client.call('clients.wake', {});
        return result;
      } finally {
        calls--;
        await app?.close();
      }
    };
  }

  const watch = setInterval(() => void giveWayToApp(), LOOK_FOR_APP_EVERY_MS).unref();
  return {
    callAs,
    close() {
      clearInterval(watch);
      return closeOwn();
    },
  };
}
