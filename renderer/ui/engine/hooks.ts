import {
  keepPreviousData,
  useQuery as useCachedQuery,
  useMutation,
  useQueryClient,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useCallback, useEffect, useEffectEvent } from 'react';
import type { EngineEvent, Input, MethodName, Output, QueryName } from '#shared/api/index.ts';
import { toastError } from '../overlays/toast.tsx';
import { useClient } from './provider.tsx';

interface QueryOptions {
  enabled?: boolean;
  /** Keeps the last result on screen while that of a new input loads. */
  keepPrevious?: boolean;
  /** Follows changes closely, however slow the call has been. */
  urgent?: boolean;
  /** Also refetches on a timer, for what changes without a write to the store. */
  everyMs?: number;
}

/** Reads from the engine, and reads again whenever what the method `reads` changes. Its cache key is `[name, input]`. */
export function useQuery<Name extends QueryName>(
  name: Name,
  input: Input<Name>,
  { enabled = true, keepPrevious = false, urgent = false, everyMs }: QueryOptions = {},
): UseQueryResult<Output<Name>> {
  const client = useClient();
  return useCachedQuery<Output<Name>>({
    queryKey: [name, input],
    queryFn: ({ signal }) => client.call(name, input, signal),
    enabled,
    meta: { urgent },
    refetchInterval: everyMs,
    placeholderData: keepPrevious ? keepPreviousData : undefined,
  });
}

interface Action<Name extends MethodName> {
  /** Never rejects: after a failure it gives undefined. */
  run: (input: Input<Name>) => Promise<Output<Name> | undefined>;
  pending: boolean;
  error: Error | null;
  reset: () => void;
}

/** Calls the engine, then refetches what is on screen. A failure is a toast, unless the caller shows it `inline`. */
export function useAction<Name extends MethodName>(name: Name, { inline = false } = {}): Action<Name> {
  const client = useClient();
  const queries = useQueryClient();
  const { mutateAsync, isPending, error, reset } = useMutation({
    mutationFn: (input: Input<Name>) => client.call(name, input),
    // Its input and its answer go with the component, since either may be forgotten later.
    gcTime: 0,
    onSettled: () => void queries.invalidateQueries(),
  });
  const run = useCallback(
    (input: Input<Name>) =>
      mutateAsync(input).catch((failure: unknown) => {
        if (!inline) toastError(failure);
        return undefined;
      }),
    [mutateAsync, inline],
  );
  return { run, pending: isPending, error, reset };
}

type EventOf<Type> = Extract<EngineEvent, { type: Type }>;

function isOfType<Type>(event: EngineEvent, type: Type): event is EventOf<Type> {
  return event.type === type;
}

export function useEngineEvent<Type extends EngineEvent['type']>(
  type: Type,
  listener: (event: EventOf<Type>) => void,
): void {
  const client = useClient();
  const onEvent = useEffectEvent((event: EngineEvent) => {
    if (isOfType(event, type)) listener(event);
  });
  useEffect(
    () =>
      client.subscribe((event) => {
        onEvent(event);
      }),
    [client],
  );
}
