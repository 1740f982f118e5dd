import { on } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Failure, fromFailure, ReverieError } from '#shared/errors.ts';
import { createImportFiles } from '../../adapters/import-files/index.ts';
import type { ReadBatch, ReadRequest } from '../../engine/imports/index.ts';
import type { ImportFiles } from '../../engine/ports/import-files.ts';

/** What the reader tells the engine. The engine answers each batch with `taken`, and can say `stop`. */
export type ReaderMessage = { batch: ReadBatch } | { failure: Failure };

const SCRIPT = new URL(`./reading-worker${extname(import.meta.url)}`, import.meta.url);

/** A thread for each import, so that parsing and masking go on beside the writer, and their memory goes with them. */
async function* readApart(request: ReadRequest, signal: AbortSignal): AsyncGenerator<ReadBatch> {
  const worker = new Worker(SCRIPT, { workerData: request, resourceLimits: { maxYoungGenerationSizeMb: 24 } });
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  try {
    for await (const [message] of on(worker, 'message', { signal, close: ['exit'] }) as AsyncIterable<
      [ReaderMessage]
    >) {
      if ('failure' in message) throw fromFailure(message.failure);
      worker.postMessage('taken');
      yield message.batch;
      if (message.batch.remarks) return;
    }
    throw new ReverieError('unavailable', 'The reading stopped before it had finished. Try again.');
  } finally {
    // It is asked and not terminated, since it may have unpacked an archive that it must remove.
    worker.on('error', () => undefined).postMessage('stop');
    await exited;
  }
}

export function importFilesInWorker(env: NodeJS.ProcessEnv): ImportFiles {
  return { ...createImportFiles(env), readApart };
}
