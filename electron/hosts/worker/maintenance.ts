import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { EngineEvent } from '#shared/api/index.ts';
import { type Failure, fromFailure, ReverieError } from '#shared/errors.ts';
import type { Maintenance, TaskRequest } from '../../engine/ports/maintenance.ts';
import type { Paths } from '../wiring/paths.ts';

export interface MaintenanceData {
  paths: Paths;
  request: TaskRequest;
}

/** What a task tells the engine. The engine's only message grants the lock. */
export type TaskMessage =
  | { type: 'event'; event: EngineEvent }
  | { type: 'progress'; step: string; share: number | null }
  | { type: 'lock' | 'unlock' }
  | { type: 'result'; value: unknown }
  | { type: 'failure'; failure: Failure };

const SCRIPT = new URL(`./maintenance-worker${extname(import.meta.url)}`, import.meta.url);

/** A thread for each task, so that the memory which it took goes with it. */
export function maintenanceInWorker(paths: Paths): Maintenance {
  return (request, link) =>
    new Promise((resolve, reject) => {
      const worker = new Worker(SCRIPT, { workerData: { paths, request } satisfies MaintenanceData });
      worker.on('message', (message: TaskMessage) => {
        if (message.type === 'event') link.emit(message.event);
        else if (message.type === 'progress') link.progress(message.step, message.share);
        else if (message.type === 'result') resolve(message.value);
        else if (message.type === 'failure') reject(fromFailure(message.failure));
        else if (message.type === 'lock') void link.lock().then(() => worker.postMessage('granted'));
        else link.unlock();
      });
      worker.on('error', reject);
      worker.on('exit', () =>
        reject(new ReverieError('unavailable', 'The work stopped before it had finished. Try again.')),
      );
    });
}
