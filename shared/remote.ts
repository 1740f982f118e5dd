import type { EngineEvent } from './api/index.ts';
import { fromFailure, ReverieError } from './errors.ts';
import { LIMITS } from './limits.ts';
import { createListeners } from './listeners.ts';
import type { Endpoint, Reply, Request } from './protocol.ts';

/** The calling end of a transport. It loads no schemas, so that a hook starts fast. */
export interface Remote<Event = EngineEvent> extends Endpoint<Event> {
  receive: (line: string) => void;
  /** Tells subscribers something that the transport itself knows. */
  emit: (event: Event) => void;
  /** Fails every call that is waiting, because its reply can no longer come. */
  failAll: (error: ReverieError) => void;
}

interface Waiting {
  resolve: (value: unknown) => void;
  reject: (error: ReverieError) => void;
}

const MAX_UTF8_BYTES_A_CHAR = 3;

export function createRemote<Event = EngineEvent>(send: (line: string) => void): Remote<Event> {
  const waiting = new Map<number, Waiting>();
  const events = createListeners<Event>();
  let nextId = 1;

  async function call(name: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    if (signal?.aborted) throw cancelled();
    const id = nextId++;
    const line = encode({ type: 'call', id, name, input });
    const cancel = (): void => {
      waiting.get(id)?.reject(cancelled());
      send(encode({ type: 'cancel', id }));
    };
    signal?.addEventListener('abort', cancel, { once: true });
    try {
      return await new Promise((resolve, reject) => {
        waiting.set(id, { resolve, reject });
        send(line);
      });
    } finally {
      waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  return {
    call,
    subscribe: events.add,
    emit: events.emit,
    receive(line) {
      const reply = JSON.parse(line) as Reply<Event>;
      if (reply.type === 'event') events.emit(reply.event);
      else if (reply.type === 'result') waiting.get(reply.id)?.resolve(reply.value);
      else waiting.get(reply.id)?.reject(fromFailure(reply.failure));
    },
    failAll(error) {
      for (const { reject } of waiting.values()) reject(error);
    },
  };
}

/** A server drops the whole connection at an oversized message, so it is refused here, where only its own call fails. */
function encode(request: Request): string {
  const line = JSON.stringify(request);
  const mayBeTooLarge = line.length * MAX_UTF8_BYTES_A_CHAR > LIMITS.requestBytes;
  if (mayBeTooLarge && new TextEncoder().encode(line).length > LIMITS.requestBytes) {
    const megabytes = LIMITS.requestBytes / 2 ** 20;
    throw new ReverieError(
      'too-large',
      `That is more than ${megabytes} MB at once. Send less, or import it as a file.`,
    );
  }
  return line;
}

export function cancelled(): ReverieError {
  return new ReverieError('cancelled', 'Cancelled.');
}
