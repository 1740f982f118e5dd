import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack, unpack } from '../../adapters/llama/vectors.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';
import { digest } from '../../engine/text/index.ts';

const FOLDER = process.env.REVERIE_BENCH_VECTORS ?? join(tmpdir(), 'reverie-bench-vectors');

/** Embeds no text twice, in this run or a later one. Each model has a file, with a line for each text's digest. */
export function remembering(embedder: Embedder): Embedder {
  mkdirSync(FOLDER, { recursive: true });
  const file = join(FOLDER, embedder.fingerprint);
  const known = new Map<string, Float32Array[]>();
  // The last piece is empty, or a line that was cut short.
  for (const line of existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []) {
    const [key = '', ...vectors] = line.split(' ');
    known.set(key, vectors.map(unpack));
  }
  function keep(key: string, vectors: Float32Array[]): void {
    known.set(key, vectors);
    appendFileSync(file, `${[key, ...vectors.map(pack)].join(' ')}\n`);
  }
  return {
    ...embedder,
    async embedQuery(text) {
      const key = `?${digest(text)}`;
      const vector = known.get(key)?.[0] ?? (await embedder.embedQuery(text));
      if (!known.has(key)) keep(key, [vector]);
      return vector;
    },
    async embedDocuments(texts, signal) {
      const unseen = [...new Set(texts)].filter((text) => !known.has(digest(text)));
      (await embedder.embedDocuments(unseen, signal)).forEach((vectors, index) =>
        keep(digest(unseen[index] ?? ''), vectors),
      );
      return texts.map((text) => known.get(digest(text)) ?? []);
    },
  };
}
