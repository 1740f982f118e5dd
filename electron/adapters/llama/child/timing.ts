import type { EmbeddingFile } from '../protocol.ts';
import type { Backends } from './backends.ts';
import { loadEmbedding } from './embedding.ts';

/** About as many tokens as a message, in a vocabulary of single bytes. */
const SAMPLE = 'How quickly does this machine read text?';
const TEXTS_PER_ROUND = 4;
const MAX_ROUNDS = 5;
const ENOUGH_MS = 1000;

/** The best of a few rounds, since other work can only slow one down. */
export async function timeEmbedding(backends: Backends, file: EmbeddingFile): Promise<{ tokensPerSecond: number }> {
  const embedding = await loadEmbedding(backends, file);
  try {
    const texts = new Array<string>(TEXTS_PER_ROUND).fill(SAMPLE);
    const deadline = performance.now() + ENOUGH_MS;
    let bestMs = Infinity;
    for (let round = 0; round < MAX_ROUNDS && performance.now() < deadline; round++) {
      const start = performance.now();
      await embedding.documents(texts, () => Promise.resolve());
      bestMs = Math.min(bestMs, performance.now() - start);
    }
    return { tokensPerSecond: (embedding.countTokens(SAMPLE) * texts.length * 1000) / bestMs };
  } finally {
    await embedding.dispose();
  }
}
