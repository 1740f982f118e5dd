import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '#shared/errors.ts';
import { openSession } from '#shared/session.ts';
import { type Dispatcher, endpointFor } from '../transport/endpoint.ts';
import type { KeyStore } from '../wiring/index.ts';
import { borrowKeys } from './key-channel.ts';
import type { Started, ThreadData } from './messages.ts';

export interface ThreadHost extends Dispatcher {
  close(): Promise<void>;
}

type Open = (options: { env: NodeJS.ProcessEnv; sample: boolean; keys?: KeyStore }) => Promise<ThreadHost>;

/** The inside of the engine's thread: opens a host, and answers for it until the parent asks it to close. */
export async function hostInThread(open: Open): Promise<void> {
  const { env, sample, calls, keys } = workerData as ThreadData;
  const report = (started: Started): void => parentPort?.postMessage(started);

  try {
    const host = await open({ env, sample, ...(keys && { keys: borrowKeys(keys) }) });
    const session = openSession(endpointFor(host, 'user'), (line) => calls.postMessage(line));
    calls.on('message', (line) => session.receive(line));
    parentPort?.once('message', () => {
      session.cancelCalls();
      // In a worker this ends the thread alone.
      void host.close().then(() => process.exit(0));
    });
    report({ failure: null });
  } catch (error) {
    report({ failure: toFailure(error) });
  }
}
