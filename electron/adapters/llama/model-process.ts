// The model process. Everything native happens here, so that a crash in llama.cpp ends nothing else.
import { z } from 'zod';
import { BACKENDS } from '#shared/api/models.ts';
import { toFailure } from '#shared/errors.ts';
import { createHandlers } from './child/handlers.ts';
import type { CallMessage, CallName, FromChild, ToChild } from './protocol.ts';

const backends = z.array(z.enum(BACKENDS));
const startup = z
  .object({ backends: backends.optional(), avoid: backends, threads: z.int().optional(), idleMs: z.number() })
  .parse(JSON.parse(process.argv[2] ?? ''));

const running = new Map<number, AbortController>();
const handlers = createHandlers(startup, (backend) => send({ type: 'backend', backend }));

function send(message: FromChild): Promise<void> {
  return new Promise((resolve) => {
    process.send?.(message, undefined, undefined, () => {
      resolve();
    });
  });
}

async function answer<Name extends CallName>({ id, name, input }: CallMessage<Name>): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  const onText = (delta: string): void => {
    if (delta !== '') void send({ type: 'text', id, delta });
  };
  try {
    await send({ type: 'done', id, output: await handlers[name](input, { signal: controller.signal, onText }) });
  } catch (error) {
    await send({ type: 'failed', id, failure: toFailure(error) });
  } finally {
    running.delete(id);
  }
}

/** `process.exit` would wait for native work to finish. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

process.on('message', (message: ToChild) => {
  if (message.type === 'call') void answer(message);
  else running.get(message.id)?.abort();
});
// The channel closes however the parent ends, SIGKILL included.
process.on('disconnect', die);
if (!process.connected) die();
// Ctrl-C reaches the whole process group. Whether it ends the work is for the parent to say.
process.on('SIGINT', () => undefined);
