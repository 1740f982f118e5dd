import { ReverieError } from '#shared/errors.ts';
import type { Places, Plan } from './plan.ts';

let worker: Worker | undefined;

/** Starting it early lets it load while the engine is still reading the map. */
export function startLayoutWorker(): Worker {
  if (worker) return worker;
  worker = new Worker(new URL('./layout-worker.ts', import.meta.url), { type: 'module' });
  worker.addEventListener('error', () => {
    worker?.terminate();
    worker = undefined;
  });
  return worker;
}

export function arrangeOffThread(plan: Plan): Promise<Places> {
  const running = startLayoutWorker();
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new ReverieError('internal', 'The map could not be laid out. Try again.'));
    running.addEventListener('error', fail);
    port1.onmessage = ({ data }: MessageEvent<Places>) => {
      running.removeEventListener('error', fail);
      port1.close();
      resolve(data);
    };
    running.postMessage(plan, [port2]);
  });
}
