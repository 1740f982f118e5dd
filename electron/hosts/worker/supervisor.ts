import { setTimeout as sleep } from 'node:timers/promises';
import type { EngineEvent } from '#shared/api/index.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { createListeners } from '#shared/listeners.ts';
import type { Endpoint } from '#shared/protocol.ts';
import { type EngineOptions, type EngineThread, spawnEngine } from './spawn.ts';

export interface SupervisedEngine extends Endpoint {
  close(): Promise<void>;
}

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 10_000;
/** A thread that lived this long was not failing over and over. */
const HEALTHY_AFTER_MS = 60_000;

/** Runs the engine in a thread, and starts it again when it dies. Calls made meanwhile wait for the new thread. */
export async function superviseEngine(options: EngineOptions): Promise<SupervisedEngine> {
  const events = createListeners<EngineEvent>();
  const closing = new AbortController();
  let pause = FIRST_PAUSE_MS;

  async function start(): Promise<EngineThread> {
    const thread = await spawnEngine(options);
    const startedAt = performance.now();
    thread.subscribe(events.emit);
    void thread.ended.then((cause) => {
      if (performance.now() - startedAt > HEALTHY_AFTER_MS) pause = FIRST_PAUSE_MS;
      restart(cause);
    });
    return thread;
  }

  function restart(cause: unknown): void {
    if (closing.signal.aborted) return;
    console.warn(`The engine stopped, and is starting again. ${toFailure(cause).message}`);
    current = sleep(pause, undefined, { signal: closing.signal }).then(start);
    pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
    current.then(() => events.emit({ type: 'changed' }), restart);
  }

  let current = start();
  await current;

  return {
    async call(name, input, signal) {
      if (closing.signal.aborted) throw new ReverieError('unavailable', 'Reverie is closing. Open it and try again.');
      return (await current).call(name, input, signal);
    },
    subscribe: events.add,
    async close() {
      closing.abort();
      const [last] = await Promise.allSettled([current]);
      if (last.status === 'fulfilled') await last.value.close();
    },
  };
}
