import { basename } from 'node:path';
import { InsufficientMemoryError, type LlamaModel } from 'node-llama-cpp';
import type { Placement } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import { changedSinceSealed, isSealBroken } from '../../hub/checksum.ts';
import { damagedModel } from '../../hub/gguf/inspect.ts';
import type { ModelFile } from '../protocol.ts';
import type { Backends } from './backends.ts';

/**
 * Loads a model on the first backend where `prepare` also succeeds: a GPU that takes the weights
 * may still have no room for a context, or compute nonsense.
 */
export async function loadModel<T>(
  backends: Backends,
  { path, contextTokens, gpuOnly }: ModelFile,
  purpose: 'embedding' | 'chat',
  prepare: (model: LlamaModel, placement: Placement) => Promise<T>,
): Promise<T> {
  // Damaged weights load without complaint, and give wrong answers.
  if (changedSinceSealed(path) && (await isSealBroken(path))) throw damagedModel(path);
  const fitContext = { contextSize: contextTokens, embeddingContext: purpose === 'embedding' };
  try {
    return await backends.firstWorking(async (llama, backend) => {
      if (gpuOnly && backend === 'cpu') throw needsGpu(path);
      const model = await llama.loadModel({
        modelPath: path,
        gpuLayers: backend === 'cpu' ? 0 : { min: 1, fitContext },
      });
      try {
        return await prepare(model, { backend, gpuLayers: model.gpuLayers, layers: model.fileInsights.totalLayers });
      } catch (error) {
        await model.dispose();
        throw error;
      }
    });
  } catch (cause) {
    if (cause instanceof ReverieError) throw cause;
    if (!(cause instanceof InsufficientMemoryError)) throw damagedModel(path, cause);
    throw new ReverieError(
      'too-large',
      'There is not enough free memory for this model. Close other apps, or choose a smaller one.',
    );
  }
}

function needsGpu(path: string): ReverieError {
  return new ReverieError(
    'too-large',
    `${basename(path)} is too large for the Linux app to run without a GPU, and no GPU could take it. Choose a smaller model, or run "reverie serve" under Node.`,
  );
}

interface Entry<Loaded> {
  loaded: Promise<Loaded>;
  users: number;
  timer?: NodeJS.Timeout;
}

/** Keeps a model loaded while it is in use. It goes when it has idled, or to make room for another. */
export class ModelCache<File extends ModelFile, Loaded extends { dispose(): Promise<void> }> {
  readonly #entries = new Map<string, Entry<Loaded>>();
  readonly #load: (file: File) => Promise<Loaded>;
  readonly #idleMs: number;

  constructor(load: (file: File) => Promise<Loaded>, idleMs: number) {
    this.#load = load;
    this.#idleMs = idleMs;
  }

  async use<T>(file: File, work: (loaded: Loaded) => T | Promise<T>): Promise<T> {
    const key = JSON.stringify(file);
    const entry = this.#entries.get(key) ?? { loaded: this.#evictUnused().then(() => this.#load(file)), users: 0 };
    this.#entries.set(key, entry);
    entry.users++;
    clearTimeout(entry.timer);
    // A load that failed is not remembered: the file may be repaired, or memory freed.
    const loaded = await entry.loaded.catch((error: unknown) => {
      this.#entries.delete(key);
      throw error;
    });
    try {
      return await work(loaded);
    } finally {
      if (--entry.users === 0) entry.timer = setTimeout(() => void this.#evictUnused(), this.#idleMs).unref();
    }
  }

  async #evictUnused(): Promise<void> {
    const unused = [...this.#entries].filter(([, entry]) => entry.users === 0);
    for (const [key, entry] of unused) {
      this.#entries.delete(key);
      clearTimeout(entry.timer);
    }
    for (const [, entry] of unused) await (await entry.loaded).dispose();
  }
}
