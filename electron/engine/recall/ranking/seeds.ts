import { KINDS } from '../../data/index.ts';
import { Best } from './best.ts';
import type { MeaningEvidence } from './meaning-evidence.ts';
import { date, type Evidence, meaning, minutesNearDates, speaker, STANDING_BY_KIND, words } from './signals.ts';
import { MEANING_OF_WORDS, type Weights } from './weights.ts';

/** The bar is raised after each stretch of this many chunks. */
const STRETCH = 512;
/** A lead is a byte, and counts in these parts of a score. */
const STEP = 1 / 12;

/** No less than what a block scores apart from its meaning: for its words and its date, and for its kind. */
interface Leads {
  bySeq: Uint8ClampedArray;
  kind: Uint8Array;
  byKind: Int32Array;
}

function saidBetween(minute: Int32Array, end: number, from: number, until: number): number[] {
  const seqs = [];
  for (let seq = 1; seq < end; seq++) if ((minute[seq] ?? 0) >= from && (minute[seq] ?? 0) <= until) seqs.push(seq);
  return seqs;
}

/** The loop that sees every chunk. It reads each array in order, and calls nothing. */
function inReach(
  { owners, distances }: MeaningEvidence['chunks'],
  { bySeq, kind, byKind }: Leads,
  end: number,
  bitsPerStep: number,
  most: number,
): number[] {
  const seqs = [];
  for (let row = Math.max(0, end - STRETCH); row < end; row++) {
    const seq = owners[row] ?? 0;
    const lead = (bySeq[seq] ?? 0) + (byKind[kind[seq] ?? 0] ?? 0);
    if ((distances[row] ?? 0) - lead * bitsPerStep <= most) seqs.push(seq);
  }
  return seqs;
}

/** One pass over every block that could match, on what is in memory and without its neighbours. Best first. */
export function seeds(evidence: Evidence, admits: (seq: number) => boolean, weights: Weights, count: number): number[] {
  const best = new Best(count);
  const { cue, catalogue } = evidence;
  const { kind } = catalogue;
  const { held, holders, worth } = evidence.words;
  const { cosine, usual, deviation, chunks } = evidence.meaning;
  const forMeaning = weights.meaning + weights.meaningNearby;
  const forSpeaker = cue.speakers.length > 0 ? weights.speaker / 2 : 0;
  // An assistant's turn is still the way to the turns around it.
  const forKind = KINDS.map(
    (each, number) =>
      weights.standing * (STANDING_BY_KIND[number] ?? 0) +
      (each?.role === 'assistant' ? (weights.voice / 2) * cue.voice : 0),
  );
  const considered = new Set<number>();

  function consider(seq: number): void {
    if (!admits(seq) || considered.has(seq)) return;
    considered.add(seq);
    const inPeriod = date(evidence, seq);
    if (held[seq] === 0 && inPeriod === 0 && Number.isNaN(cosine(seq))) return;
    const own = weights.words * words(evidence, seq) + forMeaning * meaning(evidence, seq) + weights.date * inPeriod;
    best.offer(seq, own + forSpeaker * speaker(evidence, seq) + (forKind[kind[seq] ?? 0] ?? 0));
  }

  const { from, until } = minutesNearDates(cue);
  const dated = from <= until ? saidBetween(catalogue.minute, catalogue.end, from, until) : [];
  const bySeq = new Uint8ClampedArray(held.length);
  for (const seq of holders) bySeq[seq] = Math.ceil((weights.words * worth(held[seq] ?? 0)) / STEP);
  for (const seq of dated) bySeq[seq] = (bySeq[seq] ?? 0) + Math.ceil(weights.date / STEP);
  const leads = { bySeq, kind, byKind: new Int32Array(forKind.map((lead) => Math.ceil(lead / STEP))) };

  // The holders of the rarest words raise the bar for the rest.
  for (const seq of holders.subarray(0, count)) consider(seq);
  const distanceFor = (score: number): number => chunks.distanceAt(usual + (deviation * score) / forMeaning);
  const bitsPerStep = distanceFor(0) - distanceFor(STEP);
  for (let end = chunks.distances.length; end > 0; end -= STRETCH)
    for (const seq of inReach(chunks, leads, end, bitsPerStep, distanceFor(best.bar - forSpeaker))) consider(seq);

  // A block with no vector has only its words to stand for its meaning.
  const forWords = weights.words + forMeaning * MEANING_OF_WORDS;
  const atMost = (seq: number): number =>
    forWords * worth(held[seq] ?? 0) + forSpeaker + (forKind[kind[seq] ?? 0] ?? 0);
  for (const seq of dated) if (atMost(seq) + weights.date >= best.bar && Number.isNaN(cosine(seq))) consider(seq);
  for (const seq of holders) if (atMost(seq) >= best.bar) consider(seq);
  return best.seqs();
}
