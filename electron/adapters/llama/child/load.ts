import { InsufficientMemoryError, type LlamaModel } from 'node-llama-cpp';
import type { Placement } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import { changedSinceSealed, isSealBroken } from '../../hub/checksum.ts';
import { damagedModel, readGgufHeader } from '../../hub/gguf/header.ts';
import type { ModelFile } from '../protocol.ts';
import type { Backends } from './backends.ts';

/**
 * Loads a model on the first backend where `prepare` also succeeds: a GPU that takes the weights
 * may still have no room for a context, or compute nonsense.
 */
export async function loadModel<T>(
  backends: Backends,
  { path, contextTokens }: ModelFile,
  purpose: 'embedding' | 'chat',
  prepare: (model: LlamaModel, placement: Placement) => Promise<T>,
): Promise<T> {
  readGgufHeader(path);
  // Damaged weights load without complaint, and give wrong answers.
  if (changedSinceSealed(path) && (await isSealBroken(path))) throw damagedModel(path);
  const fitContext = { contextSize: contextTokens, embeddingContext: purpose === 'embedding' };
  try {
    return await backends.firstWorking(async (llama, backend) => {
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
