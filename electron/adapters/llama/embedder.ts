import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Placement } from '#shared/api/models.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';
import { readGgufHeader } from '../hub/index.ts';
import { conventionFor } from './conventions.ts';
import { identifyFile } from './model-file.ts';
import type { EmbeddingFile } from './protocol.ts';
import type { ModelSupervisor } from './supervisor.ts';

const MAX_DIMENSIONS = 1024;
const CONTEXT_TOKENS = 512;
/** What MiniLM was trained on, less its two marks. It also bounds how long a query waits. */
const CHUNK_TOKENS = 254;

export interface LocalEmbedder extends Embedder {
  /** Loads the model now, and says where it runs. */
  load(): Promise<Placement>;
}

export function describeEmbeddingFile(path: string): EmbeddingFile {
  const header = readGgufHeader(path);
  const contextTokens = Math.min(CONTEXT_TOKENS, header.contextLength);
  return {
    path,
    identity: identifyFile(path),
    contextTokens,
    // The other half is room for the prefix.
    chunkTokens: Math.min(CHUNK_TOKENS, Math.floor(contextTokens / 2)),
    dimensions: Math.min(MAX_DIMENSIONS, header.embeddingLength),
    convention: conventionFor(header, basename(path)),
  };
}

/** Reads only the file's header. The model is loaded by the first call that needs it. */
export function openEmbedder(supervisor: ModelSupervisor, name: string, path: string): LocalEmbedder {
  const model = describeEmbeddingFile(path);
  const { identity, dimensions, chunkTokens, convention } = model;
  const recipe = JSON.stringify([identity, dimensions, chunkTokens, convention]);
  return {
    name,
    dimensions,
    fingerprint: createHash('sha256').update(recipe).digest('hex').slice(0, 16),
    load: () => supervisor.call('loadEmbedder', model),
    embedQuery: (text) => supervisor.call('embedQuery', { model, text }),
    embedDocuments: async (texts, signal) =>
      texts.length === 0 ? [] : supervisor.call('embedDocuments', { model, texts }, { signal }),
  };
}
