import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import { type Failure, fromFailure, ReverieError } from '#shared/errors.ts';
import { MINUTE } from '#shared/time.ts';
import { systemCode } from '../../adapters/system/index.ts';
import type { GivenFile, ReadFile } from '../../engine/ports/attachment-reader.ts';

export type AttachmentMessage = { file: ReadFile } | { failure: Failure };

const SCRIPT = new URL(`./attachment-worker${extname(import.meta.url)}`, import.meta.url);
const PATIENCE_MS = 2 * MINUTE;
const HEAP_MB = 1024;

/** A thread for each file, so that a decoder which hangs or swells takes nothing else with it. */
export async function readAttachmentInWorker(file: GivenFile, signal: AbortSignal): Promise<ReadFile> {
  const worker = new Worker(SCRIPT, { workerData: file, resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } });
  const patience = AbortSignal.timeout(PATIENCE_MS);
  try {
    const heard = once(worker, 'message', { signal: AbortSignal.any([signal, patience]) });
    const [message] = (await heard) as [AttachmentMessage];
    if ('failure' in message) throw fromFailure(message.failure);
    return message.file;
  } catch (cause) {
    if (!patience.aborted && systemCode(cause) !== 'ERR_WORKER_OUT_OF_MEMORY') throw cause;
    throw new ReverieError('too-large', `${file.name} takes too much to read. Attach a part of it.`, { cause });
  } finally {
    await worker.terminate();
  }
}
