import { joinNetworkAtFirstFetch } from '../../adapters/system/network.ts';
import { listenSocket } from '../socket/listen.ts';
import { openHost } from '../wiring/index.ts';
import { locate } from '../wiring/paths.ts';
import { hostInThread } from './thread.ts';

await hostInThread(async (options) => {
  joinNetworkAtFirstFetch(options.env);
  const host = await openHost({ ...options, lifetime: 'long' });
  // Commands and MCP clients always mean the user's own store, whatever the window shows.
  const listener = options.sample ? null : await listenSocket(host, locate(options.env).storeFile);
  return {
    ...host,
    async close() {
      await listener?.close();
      await host.close();
    },
  };
});
