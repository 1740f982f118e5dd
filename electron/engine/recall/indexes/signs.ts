import { lastSlot, signsBetween, storeGeneration, type VectorModel } from '../../data/index.ts';
import { type Context, perEngine } from '../../kernel/index.ts';
import { grown } from './catalogue.ts';
import { compileScanner, type SignRows } from './hamming.ts';
import { dot, signBytes, signsOf, toInt8 } from './vectors.ts';

const SLOTS_PER_READ = 10_000;

/** For each chunk, its block and the number of sign bits in which it differs from a query. */
export interface SignScan {
  /** Which store and model it is of. */
  source: string;
  owners: Int32Array;
  distances: Uint16Array;
  /** That of a block's nearest chunk; NaN with no vector. */
  distance: (seq: number) => number;
  /**
   * The cosine of a block's nearest chunk, from its signs and the whole query; NaN with no vector. It has half the
   * error of a distance, and reads nothing from the file. It may be off by a constant, which depends on the query.
   */
  estimate: (seq: number) => number;
}

interface Signs {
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

function estimator({ rows, owners, ends }: Signs, query: Float32Array): SignScan['estimate'] {
  const components = toInt8(query);
  const sumOf = rows.summing(components);
  // A component's mean size in a unit vector is √(2 / πd), if they are normally distributed.
  const scale = 2 * Math.sqrt(Math.PI / 2 / query.length / (dot(components, components) || 1));
  return (seq) => {
    let best = -Infinity;
    for (let row = (ends[seq] ?? 0) - 1; row >= 0 && owners[row] === seq; row--) best = Math.max(best, sumOf(row));
    return best === -Infinity ? NaN : best * scale;
  };
}

function leastDistance({ owners, ends }: Signs, distances: Uint16Array, seq: number): number {
  let row = (ends[seq] ?? 0) - 1;
  if (row < 0) return NaN;
  let least = distances[row] ?? 0;
  while (row > 0 && owners[--row] === seq) least = Math.min(least, distances[row] ?? 0);
  return least;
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
    const { signs } = cache;
    catchUp(ctx, signs);
    const distances = signs.rows.distancesFrom(signsOf(query));
    const distance = (seq: number): number => leastDistance(signs, distances, seq);
    return { source, owners: signs.owners, distances, distance, estimate: estimator(signs, query) };
  };
}
