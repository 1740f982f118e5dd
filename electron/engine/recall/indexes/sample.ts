import { chunksAt, type VectorModel } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import type { SignScan } from './signs.ts';
import { dot } from './vectors.ts';

/** The distance of one of a block's chunks from the query, and the cosine of the nearest. */
interface Sampled {
  seq: number;
  distance: number;
  cosine: number;
}

const SIZE = 64;
/** The sample is spread over the number of chunks cut to this many bits, so it stays until the store grows by 1%. */
const SPAN_BITS = 7;

const kept = perEngine(() => ({ name: '', vectors: new Array<Int8Array[]>() }));

function cosineOf(vector: Int8Array, unit: Float32Array): number {
  let [product, squares] = [0, 0];
  for (let axis = 0; axis < vector.length; axis++) {
    const component = vector[axis] ?? 0;
    product += component * (unit[axis] ?? 0);
    squares += component * component;
  }
  return product / Math.sqrt(squares);
}

/** The mean of the last sample's unit vectors: what the store's blocks have in common. */
export function centreOfSample(ctx: Context, dimensions: number): Float32Array {
  const vectors = kept(ctx).vectors.flatMap((chunks) => chunks.slice(0, 1));
  const centre = new Float32Array(dimensions);
  for (const vector of vectors) {
    const scale = Math.sqrt(dot(vector, vector)) * vectors.length;
    for (let axis = 0; axis < dimensions; axis++) centre[axis] = (centre[axis] ?? 0) + (vector[axis] ?? 0) / scale;
  }
  return centre;
}

/** Some blocks from all over the store, which show what is usual. Their vectors are kept between searches. */
export function sampleOf(ctx: Context, model: VectorModel, scan: SignScan, query: Float32Array): Sampled[] {
  const { source, owners, distances } = scan;
  const cut = Math.max(0, 32 - Math.clz32(distances.length) - SPAN_BITS);
  const span = (distances.length >> cut) << cut;
  const size = Math.min(SIZE, span);
  const rows = Array.from({ length: size }, (_, index) => Math.floor(((index + 0.5) * span) / size));
  const sample = kept(ctx);
  if (sample.name !== `${source} ${span}`) {
    sample.vectors = rows.map((row) =>
      chunksAt(ctx, owners[row] ?? 0, model.firstSlot).map((chunk) => new Int8Array(chunk)),
    );
    sample.name = `${source} ${span}`;
  }
  return rows
    .map((row, index) => ({
      seq: owners[row] ?? 0,
      distance: distances[row] ?? 0,
      cosine: Math.max(...(sample.vectors[index] ?? []).map((vector) => cosineOf(vector, query))),
    }))
    .filter(({ cosine }) => cosine > -Infinity);
}
