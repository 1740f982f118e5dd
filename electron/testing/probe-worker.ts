// The real engine in its thread, with a few more methods by which a test can watch a transport at work.
import { once } from 'node:events';
import { z } from 'zod';
import type { Sender } from '#shared/api/clients.ts';
import type { EngineEvent } from '#shared/api/index.ts';
import { createListeners } from '#shared/listeners.ts';
import { listenSocket } from '../hosts/socket/listen.ts';
import { openHost } from '../hosts/wiring/index.ts';
import { hostInThread, type ThreadHost } from '../hosts/worker/thread.ts';

const Text = z.object({ text: z.string() });

await hostInThread(async (options) => {
  const host = await openHost({ ...options, lifetime: 'short' });
  const events = createListeners<EngineEvent>();
  const notice = (title: string): void => events.emit({ type: 'notice', title, threadId: 'thread-1', desktop: true });
  host.subscribe(events.emit);

  const probes: Record<string, (input: unknown, caller: Sender, signal?: AbortSignal) => unknown> = {
    echo: (input) => input,
    caller: (_input, caller) => caller,
    notice: (input) => notice(Text.parse(input).text),
    async wait(input, _caller, signal) {
      const { text } = Text.parse(input);
      notice(`${text} began`);
      if (signal) await once(signal, 'abort');
      notice(`${text} was cancelled`);
    },
    async key(input) {
      await options.keys?.write(Text.parse(input).text);
      return options.keys?.read();
    },
    crash: () => process.exit(1),
  };

  const probed: ThreadHost = {
    async dispatch(caller, name, input, signal) {
      const probe = probes[name];
      return await (probe ? probe(input, caller, signal) : host.dispatch(caller, name, input, signal));
    },
    subscribe: events.add,
    close: () => listener.close().then(() => host.close()),
  };
  const listener = await listenSocket(probed, host.paths.storeFile);
  return probed;
});
