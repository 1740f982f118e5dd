import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '#shared/errors.ts';
import { FEATURES } from '../../engine/features.ts';
import { runTaskApart } from '../../engine/maintenance/tasks.ts';
import type { TaskLink } from '../../engine/ports/maintenance.ts';
import { localPorts } from '../wiring/ports.ts';
import type { MaintenanceData, TaskMessage } from './maintenance.ts';

const { paths, request } = workerData as MaintenanceData;
const tell = (message: TaskMessage): void => parentPort?.postMessage(message);

const link: TaskLink = {
  emit: (event) => tell({ type: 'event', event }),
  progress: (step, share) => tell({ type: 'progress', step, share }),
  lock: () =>
    new Promise((granted) => {
      parentPort?.once('message', () => granted());
      tell({ type: 'lock' });
    }),
  unlock: () => tell({ type: 'unlock' }),
};

try {
  tell({ type: 'result', value: await runTaskApart(localPorts(paths, 'short'), FEATURES, request, link) });
} catch (error) {
  tell({ type: 'failure', failure: toFailure(error) });
}
