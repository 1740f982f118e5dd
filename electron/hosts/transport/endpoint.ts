import type { Sender } from '#shared/api/clients.ts';
import type { Endpoint } from '#shared/protocol.ts';

/** What a transport needs of a host. */
export interface Dispatcher extends Pick<Endpoint, 'subscribe'> {
  dispatch(caller: Sender, name: string, input: unknown, signal?: AbortSignal): Promise<unknown>;
}

export function endpointFor(host: Dispatcher, caller: Sender): Endpoint {
  return {
    call: (name, input, signal) => host.dispatch(caller, name, input, signal),
    subscribe: (listener) =>
      host.subscribe((event) => {
        // Events carry the text of replies, which is for the user alone.
        if (caller === 'user' || event.type === 'changed') listener(event);
      }),
  };
}
