import { extname } from 'node:path';
import { MessageChannel, Worker } from 'node:worker_threads';
import { fromFailure, ReverieError, toFailure } from '#shared/errors.ts';
import type { Endpoint } from '#shared/protocol.ts';
import { createRemote } from '#shared/remote.ts';
import type { KeyStore } from '../wiring/index.ts';
import { lendKeys } from './key-channel.ts';
import type { Started, ThreadData } from './messages.ts';

export interface EngineOptions {
  env: NodeJS.ProcessEnv;
  sample: boolean;
  keys?: KeyStore;
  /** Another entry than the engine's own. */
  script?: URL;
}

export interface EngineThread extends Endpoint {
  /** Settles when the thread has ended, with what ended it. */
  ended: Promise<unknown>;
  close(): Promise<void>;
}

/** After this, closing is forced. Nothing is lost by that: what was acknowledged is in the store. */
const CLOSE_WITHIN_MS = 5000;

const ENGINE_SCRIPT = new URL(`./engine-worker${extname(import.meta.url)}`, import.meta.url);

/** One life of the engine's thread. Rejects, leaving no thread behind, when the engine cannot start. */
export async function spawnEngine({ env, sample, keys, script = ENGINE_SCRIPT }: EngineOptions): Promise<EngineThread> {
  const calls = new MessageChannel();
  const keyChannel = new MessageChannel();
  if (keys) lendKeys(keys, keyChannel.port1);
  const workerData: ThreadData = { env: { ...env }, sample, calls: calls.port2, keys: keys ? keyChannel.port2 : null };
  const worker = new Worker(script, { workerData, transferList: [calls.port2, keyChannel.port2] });

  let cause: unknown = 'It exited.';
  let alive = true;
  const stopped = (): ReverieError =>
    new ReverieError('unavailable', `The engine stopped. Try again. (${toFailure(cause).message})`, { cause });
  const remote = createRemote((line) => (alive ? calls.port1.postMessage(line) : remote.failAll(stopped())));
  calls.port1.on('message', remote.receive);

  const ended = new Promise((resolve) => {
    worker.on('error', (error: unknown) => (cause = error));
    worker.once('exit', () => {
      alive = false;
      calls.port1.close();
      keyChannel.port1.close();
      remote.failAll(stopped());
      resolve(cause);
    });
  });

  const { failure } = await Promise.race([
    new Promise<Started>((resolve) => worker.once('message', resolve)),
    ended.then((): Started => ({ failure: toFailure(stopped()) })),
  ]);
  if (failure) {
    await worker.terminate();
    throw fromFailure(failure);
  }

  return {
    call: remote.call,
    subscribe: remote.subscribe,
    ended,
    async close() {
      const force = setTimeout(() => void worker.terminate(), CLOSE_WITHIN_MS);
      worker.postMessage('close');
      await ended;
      clearTimeout(force);
    },
  };
}
