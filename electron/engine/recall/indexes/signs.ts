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
}

interface Signs {
  /** Which store and model they are of. */
  source: string;
  rows: SignRows;
  owners: Int32Array;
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
      signs.count += owners.length;
    }
    signs.lastSlot = until;
  }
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
      cache.signs = { source, rows: createRows(), owners: new Int32Array(0), count: 0, lastSlot: model.firstSlot - 1 };
    catchUp(ctx, cache.signs);
    return { owners: cache.signs.owners, distances: cache.signs.rows.distancesFrom(signsOf(query)) };
  };
}
