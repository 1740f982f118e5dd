// The model process. Everything native happens here, so that a crash in llama.cpp ends nothing else.
import { z } from 'zod';
import { BACKENDS } from '#shared/api/models.ts';
import { createListeners } from '#shared/listeners.ts';
import { openSession } from '#shared/session.ts';
import { createHandlers } from './child/handlers.ts';
import type { CallName, Job, ModelEvent } from './protocol.ts';

const backends = z.array(z.enum(BACKENDS));
const startup = z
  .object({ backends: backends.optional(), avoid: backends, threads: z.int().optional(), idleMs: z.number() })
  .parse(JSON.parse(process.argv[2] ?? ''));

const events = createListeners<ModelEvent>();
let lastSent = Promise.resolve();

const handlers = createHandlers(startup, (backend) => {
  events.emit({ type: 'backend', backend });
  return lastSent;
});

function send(line: string): void {
  lastSent = new Promise((resolve) => process.send?.(line, undefined, undefined, () => resolve()));
}

function answer<Name extends CallName>(
  name: Name,
  { ticket, input }: Job<Name>,
  signal: AbortSignal,
): Promise<unknown> {
  const onText = (delta: string): void => {
    events.emit({ type: 'text', ticket, delta });
  };
  return handlers[name](input, { signal, onText });
}

const session = openSession(
  {
    // Only the supervisor calls, and it is trusted to keep to `Calls`.
    call: (name, job, signal = new AbortController().signal) => answer(name as CallName, job as Job, signal),
    subscribe: events.add,
  },
  send,
);

/** `process.exit` would wait for native work to finish. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

process.on('message', (line) => session.receive(line));
// The channel closes however the parent ends, SIGKILL included.
process.on('disconnect', die);
if (!process.connected) die();
// Ctrl-C reaches the whole process group. Whether it ends the work is for the parent to say.
process.on('SIGINT', () => undefined);
