import type { MessagePort } from 'node:worker_threads';
import type { Failure } from '#shared/errors.ts';

/** What the engine's thread is started with. */
export interface ThreadData {
  env: NodeJS.ProcessEnv;
  sample: boolean;
  /** The user's calls come in here. */
  calls: MessagePort;
  /** The thread asks for the key here, where its parent keeps it. */
  keys: MessagePort | null;
}

/** All that the thread tells its parent directly. The parent's only message asks it to close. */
export interface Started {
  failure: Failure | null;
}
