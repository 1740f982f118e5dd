import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { RemoteModel } from '#shared/api/models.ts';
import { hasCode } from '#shared/errors.ts';
import { useClient } from '../../../ui/index.ts';

/** Asks the service once: the kit's own queries would ask again at every change to the store. */
export function useRemoteModels(baseUrl: string | null, enabled = true): UseQueryResult<RemoteModel[]> {
  const client = useClient();
  return useQuery({
    queryKey: ['models.list', { baseUrl }],
    queryFn: ({ signal }) => client.call('models.list', {}, signal),
    enabled,
    staleTime: 'static',
    gcTime: 0,
    // Or the warning would outlast the outage.
    refetchInterval: ({ state }) => hasCode(state.error, 'connection-lost', 'unavailable', 'overloaded') && 5000,
  });
}
