import { lastSlot, signsBetween, storeGeneration, type VectorModel } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import { grown } from './catalogue.ts';
import { compileScanner, type SignRows } from './hamming.ts';
import { signBytes, signsOf } from './vectors.ts';

const SLOTS_PER_READ = 10_000;

/** For each chunk, its block and the number of sign bits in which it differs from a query. */
export interface SignScan {
  owners: Int32Array;
  distances: Uint16Array;
  /**
   * The cosine of a block's nearest chunk, from its signs and the whole query; NaN with no vector. It has half the
   * error of a distance, and reads nothing from the file. It may be off by a constant, which depends on the query.
   */
  estimate: (seq: number) => number;
}

interface Signs {
  /** Which store and model they are of. */
  source: string;
  rows: SignRows;
  owners: Int32Array;
  /** By seq, one more than the last of a block's rows, which lie together. */
  ends: Int32Array;
  count: number;
  lastSlot: number;
}

const cached = perEngine((): { signs?: Signs } => ({}));

/** Rows are only added. One whose vector has gone can make its block a candidate, but never gives it a score. */
function catchUp(ctx: Context, signs: Signs): void {
  const latest = lastSlot(ctx);
  while (signs.lastSlot < latest) {
    const until = Math.min(latest, signs.lastSlot + SLOTS_PER_READ);
    const read = signsBetween(ctx, signs.lastSlot, until);
    if (read?.rows) {
      const { owners } = read;
      signs.rows.append(read.rows);
      signs.owners = grown(signs.owners, signs.count + owners.length);
      signs.owners.set(owners, signs.count);
      signs.ends = grown(signs.ends, Math.max(...owners) + 1);
      for (const seq of owners) signs.ends[seq] = ++signs.count;
    }
    signs.lastSlot = until;
  }
}

const BYTE_VALUES = 256;

/** For each byte of a row, the query's product with each set of signs that the byte can hold. */
function productsOf(query: Float32Array, width: number): Float32Array {
  const products = new Float32Array(width * BYTE_VALUES);
  for (let byte = 0; byte < width; byte++) {
    const start = byte * BYTE_VALUES;
    for (let bit = 0; bit < 8; bit++) products[start] = (products[start] ?? 0) - (query[8 * byte + bit] ?? 0);
    for (let bit = 0; bit < 8; bit++) {
      const flip = 2 * (query[8 * byte + bit] ?? 0);
      for (let below = start; below < start + (1 << bit); below++)
        products[below + (1 << bit)] = (products[below] ?? 0) + flip;
    }
  }
  return products;
}

function productWith(products: Float32Array, bytes: Uint8Array, start: number, width: number): number {
  let sum = 0;
  for (let byte = 0; byte < width; byte++) sum += products[byte * BYTE_VALUES + (bytes[start + byte] ?? 0)] ?? 0;
  return sum;
}

function estimator({ rows, owners, ends }: Signs, query: Float32Array): SignScan['estimate'] {
  const width = signBytes(query.length);
  // A component's mean size in a unit vector is √(2 / πd), if they are normally distributed.
  const scale = Math.sqrt(Math.PI / 2 / query.length);
  const products = productsOf(query, width);
  const bytes = rows.bytes();
  return (seq) => {
    let best = -Infinity;
    for (let row = (ends[seq] ?? 0) - 1; row >= 0 && owners[row] === seq; row--)
      best = Math.max(best, productWith(products, bytes, row * width, width));
    return best === -Infinity ? NaN : best * scale;
  };
}

const scanners = new Map<number, ReturnType<typeof compileScanner>>();

/** Call it inside a read transaction. The first scan reads every vector's signs; later ones, only the new. */
export type ScanSigns = (model: VectorModel, query: Float32Array) => SignScan;

export async function signScanner(ctx: Context, dimensions: number): Promise<ScanSigns> {
  const scanner = scanners.get(dimensions) ?? compileScanner(signBytes(dimensions));
  scanners.set(dimensions, scanner);
  const createRows = await scanner;
  return (model, query) => {
    const cache = cached(ctx);
    const source = `${storeGeneration(ctx)} ${model.fingerprint} ${model.firstSlot}`;
    if (cache.signs?.source !== source)
      cache.signs = {
        source,
        rows: createRows(),
        owners: new Int32Array(0),
        ends: new Int32Array(0),
        count: 0,
        lastSlot: model.firstSlot - 1,
      };
    catchUp(ctx, cache.signs);
    const { owners, rows } = cache.signs;
    return { owners, distances: rows.distancesFrom(signsOf(query)), estimate: estimator(cache.signs, query) };
  };
}
