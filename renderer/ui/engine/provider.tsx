import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useEffect, useState } from 'react';
import type { Client } from '#shared/api/index.ts';
import type { Platform } from '#shared/platform.ts';
import { MINUTE } from '#shared/time.ts';
import { createRefresher, purge } from './refresh.ts';

interface Connection {
  client: Client;
  platform: Platform;
}

const ConnectionContext = createContext<Connection | null>(null);

function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      // The engine is local: being offline must not pause a call, and it tells us when to refetch.
      queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: MINUTE },
      mutations: { networkMode: 'always' },
    },
  });
}

export function EngineProvider({ connection, children }: { connection: Connection; children: ReactNode }): ReactNode {
  const [queries] = useState(createQueryClient);

  useEffect(() => {
    const refresh = createRefresher(queries);
    const stopEvents = connection.client.subscribe((event) => {
      if (event.type === 'changed') refresh(event.topics);
      if (event.type === 'forgotten') void purge(queries);
      if (event.type === 'models.changed') refresh();
    });
    const stopWatching = connection.platform.onConnection((connected) => {
      if (connected) refresh();
    });
    return () => {
      stopEvents();
      stopWatching();
    };
  }, [connection, queries]);

  return (
    <ConnectionContext value={connection}>
      <QueryClientProvider client={queries}>{children}</QueryClientProvider>
    </ConnectionContext>
  );
}

function useConnection(): Connection {
  const connection = use(ConnectionContext);
  if (!connection) throw new Error('The engine was used outside EngineProvider.');
  return connection;
}

export function useClient(): Client {
  return useConnection().client;
}

export function usePlatform(): Platform {
  return useConnection().platform;
}
