import type { VectorModel } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { closenessOf, isMultilingual } from '../calibration.ts';
import { cosines } from '../indexes/vectors.ts';
import type { Meaning } from '../meaning.ts';

export interface MeaningEvidence {
  /** Each block's cosine with the cue, by seq: a guess from its sign bits until it is measured. NaN with no vector. */
  cosine: Float32Array;
  /** The cosine of a block that has nothing to do with the cue, and how much that varies. Models differ in both. */
  usual: number;
  deviation: number;
  /** The cue has no vector. */
  isAbsent: boolean;
  isMultilingual: boolean;
  /** A cosine as `closenessOf` puts it; 0 with no vector. */
  closeness(seq: number): number;
  /** The closeness that the best of so many unrelated blocks has by luck alone. */
  luck(blocks: number): number;
  /** Makes a better guess, still from memory. */
  refine(seqs: readonly number[]): void;
  /** Reads the vectors themselves. */
  measure(seqs: readonly number[]): void;
  /** How far off a refined guess is likely to be. */
  error: number;
}

const SAMPLE = 64;
/** How many blocks the model's calibration counts as, for a store that is too small to show what is usual. */
const PRIOR_BLOCKS = 8;
/** Sign bits are noisy, so a guess from them is drawn towards the usual. */
const TRUST_IN_SIGNS = 0.9;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function noMeaning(cosine: Float32Array): MeaningEvidence {
  return {
    cosine,
    usual: 0,
    deviation: 1,
    isAbsent: true,
    isMultilingual: false,
    closeness: () => 0,
    luck: () => 0,
    error: 0,
    refine: () => undefined,
    measure: () => undefined,
  };
}

/** `cosine` must be all NaN, and as long as the catalogue. */
export function gatherMeaning(
  ctx: Context,
  model: VectorModel,
  meaning: Meaning,
  cosine: Float32Array,
): MeaningEvidence {
  const { owners, distances, estimate } = meaning.scanSigns(model, meaning.vector);
  const size = Math.min(SAMPLE, distances.length);
  const rows = Array.from({ length: size }, (_, index) => Math.floor(((index + 0.5) * distances.length) / size));
  const sampled = cosines(
    ctx,
    model,
    meaning.vector,
    rows.map((row) => owners[row] ?? 0),
  );
  const sample = sampled.filter((value) => value !== null);
  const weight = sample.length + PRIOR_BLOCKS;
  const { chance, deviation } = meaning.calibration;
  const mean = sum(sample) / (sample.length || 1);
  const usual = (sum(sample) + PRIOR_BLOCKS * chance) / weight;
  const squares = sum(sample.map((value) => (value - mean) ** 2)) + PRIOR_BLOCKS * deviation ** 2;

  // The share of sign bits that differ is the angle between two vectors, as a share of a half turn.
  const meanDistance = sum(rows.map((row) => distances[row] ?? 0)) / size;
  const slope = (TRUST_IN_SIGNS * Math.PI * Math.sqrt(Math.max(0, 1 - mean ** 2))) / model.dimensions;
  for (let row = 0; row < distances.length; row++) {
    const seq = owners[row] ?? 0;
    const guess = mean + slope * (meanDistance - (distances[row] ?? 0));
    if (!(guess <= (cosine[seq] ?? 0))) cosine[seq] = guess;
  }

  const offset =
    mean -
    sum(rows.map((row, index) => (sampled[index] === null ? 0 : estimate(owners[row] ?? 0) || 0))) /
      (sample.length || 1);
  const measured = new Set<number>();
  return {
    cosine,
    usual,
    deviation: Math.sqrt(squares / weight),
    isAbsent: false,
    isMultilingual: isMultilingual(meaning.calibration),
    luck: (blocks) => closenessOf(meaning.calibration, deviation * Math.sqrt(2 * Math.log(Math.max(1, blocks)))),
    closeness: (seq) => closenessOf(meaning.calibration, (cosine[seq] ?? NaN) - usual) || 0,
    error: Math.sqrt((Math.PI / 2 - 1) / model.dimensions),
    refine(seqs) {
      for (const seq of seqs) if (!measured.has(seq)) cosine[seq] = estimate(seq) + offset;
    },
    measure(seqs) {
      const unknown = seqs.filter((seq) => !measured.has(seq) && measured.add(seq));
      cosines(ctx, model, meaning.vector, unknown).forEach(
        (value, index) => (cosine[unknown[index] ?? 0] = value ?? NaN),
      );
    },
  };
}
