import { readMark, writeMark, writeUnlessBusy } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { Calibration, Embedder } from '../ports/embedder.ts';

/** The scale on which every threshold is written. Each model's cosines are brought to it by its own calibration. */
const STANDARD: Calibration = {
  chance: 0.08,
  deviation: 0.09,
  answer: 0.43,
  unrelated: 0.1,
  related: 0.4,
  paraphrase: 0.88,
  translation: 0.1,
};
const FIELDS = Object.keys(STANDARD).filter((name): name is keyof Calibration => name in STANDARD);
/** A mark is a whole number. */
const PER_UNIT = 10_000;
const MULTILINGUAL_FROM = 0.7;
const LOCK_WAIT_MS = 50;

const markOf = (fingerprint: string, field: keyof Calibration): string => `model:${fingerprint}:${field}`;

export function needsCalibrating(ctx: Context, embedder: Embedder): boolean {
  return embedder.calibrate !== undefined && readMark(ctx, markOf(embedder.fingerprint, 'paraphrase')) === 0;
}

/** It is in the store, so that a dream can judge stored vectors with no model at hand. */
export function storedCalibration(ctx: Context, fingerprint: string | undefined): Calibration {
  if (fingerprint === undefined || readMark(ctx, markOf(fingerprint, 'paraphrase')) === 0) return STANDARD;
  const stored = { ...STANDARD };
  for (const field of FIELDS) stored[field] = readMark(ctx, markOf(fingerprint, field)) / PER_UNIT;
  return stored;
}

/** A model that cannot tell the kinds of pair apart, as with random weights, gives no scale to divide by. */
function isUsable({ chance, answer, unrelated, related, paraphrase }: Calibration): boolean {
  return chance < answer && unrelated < related && related < paraphrase && 0 < paraphrase && paraphrase < 1;
}

/** Measures a model the first time that this store uses it. */
export async function calibrated(ctx: Context, embedder: Embedder): Promise<Calibration> {
  const measured = needsCalibrating(ctx, embedder) ? await embedder.calibrate?.() : undefined;
  if (!measured) return storedCalibration(ctx, embedder.fingerprint);
  const calibration = isUsable(measured) ? measured : STANDARD;
  writeUnlessBusy(ctx, LOCK_WAIT_MS, () => {
    for (const field of FIELDS)
      writeMark(ctx, markOf(embedder.fingerprint, field), Math.round(calibration[field] * PER_UNIT));
  });
  return calibration;
}

/** How far a block's cosine with a cue is above the usual: 0 by chance, and 1 for a typical answer to a question. */
export function closenessOf({ chance, answer }: Calibration, aboveUsual: number): number {
  return aboveUsual / (answer - chance);
}

/** Two texts' cosine on the standard scale: 0.1 if unrelated, 0.4 on one subject, 0.88 for a paraphrase, 1 if equal. */
export function likenessOf(model: Calibration, cosine: number): number {
  const stepsOf = ({ unrelated, related, paraphrase }: Calibration): [from: number, to: number] =>
    cosine < model.related ? [unrelated, related] : cosine < model.paraphrase ? [related, paraphrase] : [paraphrase, 1];
  const [[from, to], [low, high]] = [stepsOf(model), stepsOf(STANDARD)];
  return Math.max(-1, low + ((cosine - from) * (high - low)) / (to - from));
}

/** Whether it reads a text and its translation as one. */
export function isMultilingual(model: Calibration): boolean {
  return likenessOf(model, model.translation) >= MULTILINGUAL_FROM;
}

/** `likenessOf`, for the model at work. */
export function likenessScale(ctx: Context): (cosine: number) => number {
  const calibration = storedCalibration(ctx, ctx.models.embedder()?.fingerprint);
  return (cosine) => likenessOf(calibration, cosine);
}
