import type { VectorModel } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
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
  measure(seqs: readonly number[]): void;
}

const SAMPLE = 64;
/** What is assumed of a store that is too small to show it, and how many blocks that assumption counts as. */
const PRIOR = { usual: 0.08, deviation: 0.09, blocks: 8 } as const;
/** Sign bits are noisy, so a guess from them is drawn towards the usual. */
const TRUST_IN_SIGNS = 0.9;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export function noMeaning(cosine: Float32Array): MeaningEvidence {
  return { cosine, usual: 0, deviation: 1, isAbsent: true, measure: () => undefined };
}

/** `cosine` must be all NaN, and as long as the catalogue. */
export function gatherMeaning(
  ctx: Context,
  model: VectorModel,
  meaning: Meaning,
  cosine: Float32Array,
): MeaningEvidence {
  const { owners, distances } = meaning.scanSigns(model, meaning.vector);
  const size = Math.min(SAMPLE, distances.length);
  const rows = Array.from({ length: size }, (_, index) => Math.floor(((index + 0.5) * distances.length) / size));
  const sampled = cosines(
    ctx,
    model,
    meaning.vector,
    rows.map((row) => owners[row] ?? 0),
  );
  const sample = sampled.filter((value) => value !== null);
  const weight = sample.length + PRIOR.blocks;
  const mean = sum(sample) / (sample.length || 1);
  const usual = (sum(sample) + PRIOR.blocks * PRIOR.usual) / weight;
  const squares = sum(sample.map((value) => (value - mean) ** 2)) + PRIOR.blocks * PRIOR.deviation ** 2;

  // The share of sign bits that differ is the angle between two vectors, as a share of a half turn.
  const meanDistance = sum(rows.map((row) => distances[row] ?? 0)) / size;
  const slope = (TRUST_IN_SIGNS * Math.PI * Math.sqrt(Math.max(0, 1 - mean ** 2))) / model.dimensions;
  for (let row = 0; row < distances.length; row++) {
    const seq = owners[row] ?? 0;
    const guess = mean + slope * (meanDistance - (distances[row] ?? 0));
    if (!(guess <= (cosine[seq] ?? 0))) cosine[seq] = guess;
  }

  const measured = new Set<number>();
  return {
    cosine,
    usual,
    deviation: Math.sqrt(squares / weight),
    isAbsent: false,
    measure(seqs) {
      const unknown = seqs.filter((seq) => !measured.has(seq) && measured.add(seq));
      cosines(ctx, model, meaning.vector, unknown).forEach(
        (value, index) => (cosine[unknown[index] ?? 0] = value ?? NaN),
      );
    },
  };
}
