import { parentPort, workerData } from 'node:worker_threads';
import { toFailure } from '#shared/errors.ts';
import { createImportFiles } from '../../adapters/import-files/index.ts';
import { readBatches, type ReadRequest } from '../../engine/imports/reading/batches.ts';
import type { ReaderMessage } from './reading.ts';

/** Enough that the writer never waits, and few enough to take little memory. */
const BATCHES_AHEAD = 2;

const tell = (message: ReaderMessage): void => parentPort?.postMessage(message);
const stop = new AbortController();
let untaken = 0;
let heard = Promise.withResolvers<unknown>();

parentPort?.on('message', (message: 'taken' | 'stop') => {
  if (message === 'stop') stop.abort();
  untaken--;
  heard.resolve(message);
});

try {
  for await (const batch of readBatches(createImportFiles(), workerData as ReadRequest, stop.signal)) {
    tell({ batch });
    if (++untaken >= BATCHES_AHEAD && !stop.signal.aborted) await (heard = Promise.withResolvers()).promise;
  }
} catch (error) {
  tell({ failure: toFailure(error) });
}
// In a worker this ends the thread alone.
process.exit(0);
