import { ReverieError } from '#shared/errors.ts';
import { createListeners } from '#shared/listeners.ts';
import type { Endpoint } from '#shared/protocol.ts';
import { createRemote } from '#shared/remote.ts';

export interface Link extends Endpoint {
  onConnection: (listener: (connected: boolean) => void) => () => void;
  close: () => void;
}

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 2000;

export function outOfReach(): ReverieError {
  return new ReverieError('unavailable', 'Reverie is out of reach. Check that `reverie serve` is running.');
}

/**
 * A WebSocket that reconnects by itself, to the address that `prepare` gives before each try. A call made in between
 * waits for the next try. One that was already sent fails and is never repeated, since it may have been carried out.
 */
export function openLink(prepare: () => Promise<URL>): Link {
  const connection = createListeners<boolean>();
  let socket: WebSocket | undefined;
  let unsent: string[] = [];
  let failures = 0;
  let closed = false;

  const remote = createRemote((line) => {
    if (socket?.readyState === WebSocket.OPEN) socket.send(line);
    else unsent.push(line);
  });

  function onOpen(): void {
    for (const line of unsent.splice(0)) socket?.send(line);
    if (failures === 0) return;
    failures = 0;
    connection.emit(true);
    remote.emit({ type: 'changed' });
  }

  function onLost(error: unknown): void {
    unsent = [];
    remote.failAll(error instanceof ReverieError ? error : outOfReach());
    if (failures === 0) connection.emit(false);
    setTimeout(attempt, Math.min(FIRST_RETRY_MS * 2 ** failures++, LAST_RETRY_MS));
  }

  function attempt(): void {
    if (closed) return;
    prepare()
      .then((address) => {
        socket = new WebSocket(address);
        socket.addEventListener('open', onOpen);
        socket.addEventListener('message', ({ data }) => remote.receive(String(data)));
        socket.addEventListener('close', onLost);
      })
      .catch(onLost);
  }

  attempt();
  return {
    call: remote.call,
    subscribe: remote.subscribe,
    onConnection: connection.add,
    close() {
      closed = true;
      socket?.close();
    },
  };
}
