import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InstallProgress } from '#shared/api/models.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { tryFileLock } from '../../engine/data/index.ts';
import type { ModelSource } from './catalogue.ts';
import { isSealBroken, writeSeal } from './checksum.ts';
import { diskFailure } from './disk.ts';
import { downloadFile, type Hub } from './download.ts';
import { convertToGguf, DESCRIPTION_FILES, WEIGHTS_FILE } from './gguf/convert.ts';
import { inspectGguf } from './gguf/inspect.ts';

const LOCK_POLL_MS = 200;

export interface InstallOptions {
  hub: Hub;
  folder: string;
  signal?: AbortSignal;
  onProgress?: (progress: InstallProgress) => void;
}

/** Gives the path of a sound copy of the model, fetching it if it is absent or damaged. */
export async function installModel(source: ModelSource, options: InstallOptions): Promise<string> {
  const { folder, signal, onProgress } = options;
  const path = join(folder, source.file);
  const staging = join(folder, '.incoming', source.file);
  const onWait = (): void => onProgress?.({ stage: 'waiting', doneBytes: 0, totalBytes: source.downloadBytes });
  try {
    if (await isSound(path, options)) return path;
    await mkdir(join(folder, '.incoming'), { recursive: true });
    await withFileLock(`${staging}.lock`, { signal, onWait }, async () => {
      if (await isSound(path, options)) return;
      const incoming = await fetchAsGguf(source, staging, options);
      await writeSeal(path, incoming, signal);
      await rename(incoming, path);
      await rm(staging, { recursive: true });
    });
    return path;
  } catch (cause) {
    if (signal?.aborted) throw new ReverieError('cancelled', 'The download was cancelled. Start it again to resume.');
    throw diskFailure(cause, folder) ?? cause;
  }
}

async function isSound(path: string, { folder, signal }: InstallOptions): Promise<boolean> {
  if (!existsSync(path)) return false;
  try {
    await inspectGguf(path, folder);
    return !(await isSealBroken(path, signal));
  } catch (error) {
    if (hasCode(error, 'model-damaged')) return false;
    throw error;
  }
}

async function fetchAsGguf(source: ModelSource, staging: string, options: InstallOptions): Promise<string> {
  const { signal, onProgress } = options;
  const gguf = join(staging, source.file);
  await fetchFiles(source, staging, options);
  try {
    if (source.format === 'safetensors') {
      await convertToGguf(staging, gguf, (doneBytes, totalBytes) => {
        signal?.throwIfAborted();
        onProgress?.({ stage: 'converting', doneBytes, totalBytes });
      });
    }
    await inspectGguf(gguf, options.folder);
    return gguf;
  } catch (cause) {
    if (signal?.aborted || diskFailure(cause, staging)) throw cause;
    await rm(staging, { recursive: true });
    throw new ReverieError(
      'download-failed',
      `What arrived from ${source.repo} is not a model, and was discarded. Check HF_ENDPOINT and any proxy, then try again.`,
      { cause },
    );
  }
}

async function fetchFiles(source: ModelSource, staging: string, options: InstallOptions): Promise<void> {
  const { hub, signal, onProgress } = options;
  const weights = source.format === 'gguf' ? source.file : WEIGHTS_FILE;
  const onBytes = (doneBytes: number, totalBytes: number): void =>
    onProgress?.({ stage: 'downloading', doneBytes, totalBytes });
  await mkdir(staging, { recursive: true });
  for (const file of source.format === 'gguf' ? [weights] : [...DESCRIPTION_FILES, weights]) {
    const destination = join(staging, file);
    if (existsSync(destination)) continue;
    const forWeights = file === weights && { sha256: source.sha256, onBytes };
    await downloadFile({ hub, repo: source.repo, file, destination, signal, ...forWeights });
  }
}

/** Runs `work` in one process at a time. */
async function withFileLock<T>(
  path: string,
  { signal, onWait }: { signal?: AbortSignal; onWait: () => void },
  work: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const free = tryFileLock(path);
    if (free) return work().finally(free);
    onWait();
    await sleep(LOCK_POLL_MS, undefined, { signal });
  }
}
