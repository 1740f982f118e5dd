import {
  type Audience,
  chunkCosines,
  chunksOf,
  replaceVectors,
  type VectorModel,
  vectorModel,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import type { Embedder } from '../../ports/embedder.ts';
import { LANE_BYTES } from './hamming.ts';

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
export function toInt8(vector: Float32Array): Int8Array {
  let largest = Number.MIN_VALUE;
  for (let index = 0; index < vector.length; index++) largest = Math.max(largest, Math.abs(vector[index] ?? 0));
  const bytes = new Int8Array(vector.length);
  for (let index = 0; index < vector.length; index++)
    bytes[index] = Math.floor(((vector[index] ?? 0) / largest) * 127 + 0.5);
  return bytes;
}

/** The stored vectors' model, if it is this one. Another's vectors mean nothing to it, even at the same size. */
export function storedModel(ctx: Context, embedder: Pick<Embedder, 'fingerprint'> | null): VectorModel | undefined {
  return vectorModel(ctx, embedder?.fingerprint);
}

/** Inside a transaction. */
export function saveVectors(ctx: Context, seq: number, vectors: readonly Float32Array[]): void {
  replaceVectors(
    ctx,
    seq,
    vectors.map((vector) => ({ vector: toInt8(vector), signs: signsOf(vector) })),
  );
}

/** For each of those blocks that has a vector, the cosines of its first chunk and of its nearest. */
export function cosines(
  ctx: Context,
  { firstSlot }: VectorModel,
  query: Float32Array,
  seqs: readonly number[],
): Map<number, { first: number; nearest: number }> {
  const bySeq = new Map<number, { first: number; nearest: number }>();
  for (const { seq, cosine } of seqs.length > 0 ? chunkCosines(ctx, { query: toInt8(query), firstSlot, seqs }) : []) {
    const { first = cosine, nearest = cosine } = bySeq.get(seq) ?? {};
    bySeq.set(seq, { first, nearest: Math.max(nearest, cosine) });
  }
  return bySeq;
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

/** Of two unit vectors, it is their cosine. */
export function dot(one: ArrayLike<number>, other: ArrayLike<number>): number {
  let sum = 0;
  for (let axis = 0; axis < one.length; axis++) sum += (one[axis] ?? 0) * (other[axis] ?? 0);
  return sum;
}

/** A block's unit vector, the mean of its chunks; null if the present model has not embedded it. */
export function vectorOf(
  ctx: Context,
  audience: Audience,
  id: string,
  model = storedModel(ctx, ctx.models.embedder()),
): Float32Array | null {
  return model
    ? meanDirection(chunksOf(ctx, audience, id, model.firstSlot).map((chunk) => new Int8Array(chunk)))
    : null;
}
