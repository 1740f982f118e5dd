import type { Context } from '../../kernel/index.ts';
import type { Embedder } from '../../ports/embedder.ts';
import type { Store } from '../../store/index.ts';
import { LANE_BYTES } from './hamming.ts';

export interface VectorModel {
  firstSlot: number;
  fingerprint: string;
  dimensions: number;
}

export function signBytes(dimensions: number): number {
  return Math.ceil(dimensions / 8 / LANE_BYTES) * LANE_BYTES;
}

export function signsOf(vector: Float32Array): Uint8Array {
  const signs = new Uint8Array(signBytes(vector.length));
  for (let index = 0; index < vector.length; index++)
    signs[index >> 3] = (signs[index >> 3] ?? 0) | (Number((vector[index] ?? 0) > 0) << (index & 7));
  return signs;
}

/** Scaled to fill a byte. A cosine ignores the scale, so it is not kept. */
function toInt8(vector: Float32Array): Int8Array {
  let largest = Number.MIN_VALUE;
  for (let index = 0; index < vector.length; index++) largest = Math.max(largest, Math.abs(vector[index] ?? 0));
  const bytes = new Int8Array(vector.length);
  for (let index = 0; index < vector.length; index++)
    bytes[index] = Math.floor(((vector[index] ?? 0) / largest) * 127 + 0.5);
  return bytes;
}

/** The stored vectors' model, if it is this one. Another's vectors mean nothing to it, even at the same size. */
export function storedModel(store: Store, embedder: Embedder | null): VectorModel | undefined {
  return embedder ? store.get('SELECT * FROM vector_model WHERE fingerprint = ?', embedder.fingerprint) : undefined;
}

/** Sets every stored vector aside, and puts every block in the backlog. The old ones go as they are replaced. */
export function startVectorsAfresh(store: Store, { fingerprint, dimensions }: Embedder): void {
  store.transaction(() => {
    const firstSlot = store.number(`SELECT seq FROM sqlite_sequence WHERE name = 'block_vector'`) + 1;
    store.run('DELETE FROM vector_model');
    store.insert('vector_model', { firstSlot, fingerprint, dimensions });
    store.run('INSERT OR REPLACE INTO embedding_backlog (seq, urgent) SELECT seq, urgent FROM due_terms');
  });
}

/** Inside a transaction. */
export function saveVectors(store: Store, seq: number, vectors: readonly Float32Array[]): void {
  store.run('DELETE FROM block_vector WHERE seq = ?', seq);
  store.run('DELETE FROM embedding_backlog WHERE seq = ?', seq);
  for (const vector of vectors) {
    const slot = store.insert('block_vector', { seq, vector: toInt8(vector) });
    store.insert('vector_signs', { slot, seq, signs: signsOf(vector) });
  }
}

/** The cosine of each block's nearest chunk, in the order asked for; null for one with no vector. */
export function cosines(
  store: Store,
  model: VectorModel,
  query: Float32Array,
  seqs: readonly number[],
): (number | null)[] {
  return store.column<number | null>(
    `SELECT (SELECT 1 - min(vec_distance_cosine(vec_int8(vector), vec_int8(@query)))
             FROM block_vector WHERE seq = value AND slot >= @firstSlot)
     FROM json_each(@seqs)`,
    { query: toInt8(query), firstSlot: model.firstSlot, seqs: JSON.stringify(seqs) },
  );
}

/** The mean of some vectors' directions, at unit length. */
export function meanDirection(vectors: readonly (Float32Array | Int8Array)[]): Float32Array | null {
  const sum = new Float32Array(vectors[0]?.length ?? 0);
  for (const vector of vectors) {
    const length = Math.hypot(...vector) || 1;
    for (let index = 0; index < sum.length; index++) sum[index] = (sum[index] ?? 0) + (vector[index] ?? 0) / length;
  }
  const length = Math.hypot(...sum);
  return length > 0 ? sum.map((value) => value / length) : null;
}

/** A block's unit vector, the mean of its chunks; null if the present model has not embedded it. */
export function vectorOf(ctx: Context, id: string): Float32Array | null {
  const model = storedModel(ctx.store, ctx.models.embedder());
  if (!model) return null;
  const chunks = ctx.store.column<Buffer>(
    'SELECT vector FROM memory_block JOIN block_vector USING (seq) WHERE id = ? AND slot >= ?',
    id,
    model.firstSlot,
  );
  return meanDirection(chunks.map((chunk) => new Int8Array(chunk)));
}
