import { hasCode, toFailure, type Failure } from '#shared/errors.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';

interface WatchedEmbedder extends Embedder {
  /** Why the latest call failed; null if it worked. Some damage shows only when the model is loaded. */
  problem(): Failure | null;
}

export function watchEmbedder(embedder: Embedder, onChange: (problem: Failure | null) => void): WatchedEmbedder {
  let problem: Failure | null = null;
  function note(latest: Failure | null): void {
    if (latest?.code === problem?.code) return;
    problem = latest;
    onChange(problem);
  }
  async function watch<Result>(call: Promise<Result>): Promise<Result> {
    try {
      const result = await call;
      note(null);
      return result;
    } catch (error) {
      if (!hasCode(error, 'cancelled')) note(toFailure(error));
      throw error;
    }
  }
  return {
    ...embedder,
    problem: () => problem,
    embedQuery: (text) => watch(embedder.embedQuery(text)),
    embedDocuments: (texts, signal) => watch(embedder.embedDocuments(texts, signal)),
  };
}
