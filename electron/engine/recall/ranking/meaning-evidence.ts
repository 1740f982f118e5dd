import type { VectorModel } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { closenessOf, isMultilingual } from '../calibration.ts';
import { centreOfSample, sampleOf } from '../indexes/sample.ts';
import { cosines, dot } from '../indexes/vectors.ts';
import type { Meaning } from '../meaning.ts';

export interface MeaningEvidence {
  /** A block's cosine with the cue: a guess from its sign bits until it is measured. NaN with no vector. */
  cosine: (seq: number) => number;
  /** How much nearer its nearest chunk is than its first; 0 until it is measured. */
  leadOverFirst(seq: number): number;
  /** Each chunk's block, the sign bits in which it differs from the cue, and the number that gives a guess. */
  chunks: { owners: Int32Array; distances: Uint16Array; distanceAt: (cosine: number) => number };
  /** The cosine of a block that has nothing to do with the cue, and how much that varies. Models differ in both. */
  usual: number;
  deviation: number;
  isMultilingual: boolean;
  /** A cosine as `closenessOf` puts it; 0 with no vector. */
  closeness(seq: number): number;
  /** The same above chance, and not above this store's usual, which is high if it is all on the cue's subject. */
  closenessOverChance(seq: number): number;
  /** How much less than usual its cosine owes to what all blocks have in common. It reads the vector. */
  distinctness(seq: number): number;
  /** The closeness that the best of so many unrelated blocks has by luck alone. */
  luck(blocks: number): number;
  /** Makes a better guess, still from memory. */
  refine(seqs: readonly number[]): void;
  /** Reads the vectors themselves. */
  measure(seqs: readonly number[]): void;
  /** How far off a refined guess is likely to be. */
  error: number;
}

/** How many blocks the model's calibration counts as, for a store that is too small to show what is usual. */
const PRIOR_BLOCKS = 8;
/** Sign bits are noisy, so a guess from them is drawn towards the usual. */
const TRUST_IN_SIGNS = 0.9;
const ONLY_GUESSED = Infinity;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const NO_MEANING: MeaningEvidence = {
  cosine: () => NaN,
  leadOverFirst: () => 0,
  chunks: { owners: new Int32Array(), distances: new Uint16Array(), distanceAt: () => 0 },
  usual: 0,
  deviation: 1,
  isMultilingual: false,
  closeness: () => 0,
  closenessOverChance: () => 0,
  distinctness: () => 0,
  luck: () => 0,
  error: 0,
  refine: () => undefined,
  measure: () => undefined,
};

function distinctnessIn(ctx: Context, model: VectorModel): MeaningEvidence['distinctness'] {
  const read = new Map<number, number>();
  let centre: Float32Array | undefined;
  return (seq) => {
    centre ??= centreOfSample(ctx, model.dimensions);
    const length = Math.sqrt(dot(centre, centre));
    const value = read.get(seq) ?? length * (length - (cosines(ctx, model, centre, [seq]).get(seq)?.first ?? length));
    read.set(seq, value);
    return value;
  };
}

/** `known` is room for a cosine of each block in the catalogue. */
export function gatherMeaning(
  ctx: Context,
  model: VectorModel,
  meaning: Meaning,
  known: Float32Array,
): MeaningEvidence {
  const scan = meaning.scanSigns(model, meaning.vector);
  const { owners, distances, distance, estimate } = scan;
  const sampled = sampleOf(ctx, model, scan, meaning.vector);
  const sample = sampled.map(({ cosine }) => cosine);
  const { chance, deviation } = meaning.calibration;
  const weight = sample.length + PRIOR_BLOCKS;
  const mean = sum(sample) / (sample.length || 1);
  const usual = (sum(sample) + PRIOR_BLOCKS * chance) / weight;
  const squares = sum(sample.map((value) => (value - mean) ** 2)) + PRIOR_BLOCKS * deviation ** 2;

  // The share of sign bits that differ is the angle between two vectors, as a share of a half turn.
  const meanDistance = sum(sampled.map((each) => each.distance)) / (sample.length || 1);
  const slope = (TRUST_IN_SIGNS * Math.PI * Math.sqrt(Math.max(Number.EPSILON, 1 - mean ** 2))) / model.dimensions;
  known.fill(ONLY_GUESSED);
  function cosine(seq: number): number {
    const value = known[seq] ?? NaN;
    return value === ONLY_GUESSED ? mean + slope * (meanDistance - distance(seq)) : value;
  }

  const offset = sum(sampled.map(({ seq, cosine }) => cosine - estimate(seq))) / (sample.length || 1);
  const leads = new Map<number, number>();
  return {
    cosine,
    leadOverFirst: (seq) => leads.get(seq) ?? 0,
    chunks: { owners, distances, distanceAt: (value) => meanDistance - (value - mean) / slope },
    usual,
    deviation: Math.sqrt(squares / weight),
    isMultilingual: isMultilingual(meaning.calibration),
    luck: (blocks) => closenessOf(meaning.calibration, deviation * Math.sqrt(2 * Math.log(Math.max(1, blocks)))),
    closeness: (seq) => closenessOf(meaning.calibration, cosine(seq) - usual) || 0,
    closenessOverChance: (seq) => closenessOf(meaning.calibration, cosine(seq) - chance) || 0,
    distinctness: distinctnessIn(ctx, model),
    error: Math.sqrt((Math.PI / 2 - 1) / model.dimensions),
    refine(seqs) {
      for (const seq of seqs) if (known[seq] === ONLY_GUESSED) known[seq] = estimate(seq) + offset;
    },
    measure(seqs) {
      const unknown = [...new Set(seqs)].filter((seq) => !leads.has(seq));
      const measured = cosines(ctx, model, meaning.vector, unknown);
      for (const seq of unknown) {
        const { first = NaN, nearest = NaN } = measured.get(seq) ?? {};
        known[seq] = nearest;
        leads.set(seq, nearest - first || 0);
      }
    },
  };
}
