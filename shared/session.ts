import { z } from 'zod';
import { toFailure } from './errors.ts';
import { parseLine } from './json.ts';
import type { Endpoint, Reply, Request } from './protocol.ts';

/** The answering end of a transport, for one connection. */
export interface Session {
  /** False when the line is no request, after which the connection should be dropped. */
  receive(line: unknown): boolean;
  cancelCalls(): void;
  /** Stops sending. Calls that are under way run on, unless they were cancelled. */
  close(): void;
}

const RequestSchema: z.ZodType<Request> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id: z.int(), name: z.string().max(200), input: z.unknown().default({}) }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
]);

export function openSession<Event>(endpoint: Endpoint<Event>, send: (line: string) => void): Session {
  const running = new Map<number, AbortController>();
  let open = true;

  function reply(message: Reply<Event>): void {
    if (open) send(JSON.stringify(message));
  }

  async function answer(id: number, name: string, input: unknown): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      reply({ type: 'result', id, value: (await endpoint.call(name, input, controller.signal)) ?? null });
    } catch (error) {
      reply({ type: 'failure', id, failure: toFailure(error) });
    } finally {
      running.delete(id);
    }
  }

  const unsubscribe = endpoint.subscribe((event) => reply({ type: 'event', event }));

  return {
    receive(line) {
      const request = parseLine(RequestSchema, line);
      if (request?.type === 'call') void answer(request.id, request.name, request.input);
      if (request?.type === 'cancel') running.get(request.id)?.abort();
      return request !== null;
    },
    cancelCalls() {
      for (const controller of running.values()) controller.abort();
    },
    close() {
      open = false;
      unsubscribe();
    },
  };
}
