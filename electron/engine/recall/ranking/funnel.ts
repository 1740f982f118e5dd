import { type Audience, KINDS, termsOfBlocks } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { Best } from './best.ts';
import { phrasingOf } from './phrasing.ts';
import { score } from './score.ts';
import {
  date,
  type Evidence,
  meaning,
  minutesNearDates,
  type Neighbourhood,
  speaker,
  STANDING_BY_KIND,
  words,
  wordsNearby,
} from './signals.ts';
import { MEANING_OF_WORDS, NEARNESS, type Weights } from './weights.ts';

export interface Scored extends Neighbourhood {
  score: number;
}

export interface Search {
  ctx: Context;
  audience: Audience;
  evidence: Evidence;
  admits: (seq: number) => boolean;
  weights: Weights;
}

/** How many blocks go on to each stage, beyond those that are wanted. Each stage knows more, and costs more. */
const SPARE = { seeds: 240, withNeighbours: 70, shortlist: 50, finalists: 15 } as const;
const ERRORS_ALLOWED = 2;
/** The bar for a seed is raised after each stretch of this many blocks. */
const STRETCH = 4096;
const REACH = Math.max(...NEARNESS.map(([offset]) => Math.abs(offset)));

export function neighbourhoodOf({ evidence: { catalogue }, admits }: Search, seq: number): Neighbourhood {
  const turns = new Array<number>(2 * REACH + 1).fill(0);
  for (let step = 1, back = seq, on = seq; step <= REACH; step++) {
    turns[REACH - step] = back = catalogue.previous[back] ?? 0;
    turns[REACH + step] = on = catalogue.next[on] ?? 0;
  }
  const admitted = (turn = 0): number => (admits(turn) ? turn : 0);
  return { seq, nearby: NEARNESS.map(([offset]) => admitted(turns[REACH + offset])) };
}

/** The loop that sees every block. It is a function of plain arguments, which the compiler keeps in registers. */
function closeOrDated(
  cosine: Float32Array,
  minute: Int32Array,
  start: number,
  end: number,
  least: number,
  from: number,
  until: number,
): number[] {
  const seqs = [];
  for (let seq = start; seq < end; seq++) {
    const at = minute[seq] ?? 0;
    if ((cosine[seq] ?? NaN) >= least || (at >= from && at <= until)) seqs.push(seq);
  }
  return seqs;
}

/** One pass over every block that could match, on what is in memory and without its neighbours. */
function seeds({ evidence, admits, weights }: Search, count: number): number[] {
  const best = new Best(count);
  const { cue, catalogue } = evidence;
  const { kind, minute } = catalogue;
  const { held, holders, worth } = evidence.words;
  const { cosine, usual, deviation, isAbsent } = evidence.meaning;
  const { from, until } = minutesNearDates(cue);
  const forMeaning = weights.meaning + weights.meaningNearby;
  const forSpeaker = cue.speakers.length > 0 ? weights.speaker / 2 : 0;
  // An assistant's turn is still the way to the turns around it.
  const forKind = Float64Array.from(
    KINDS,
    (each, number) =>
      weights.standing * (STANDING_BY_KIND[number] ?? 0) +
      (each?.role === 'assistant' ? (weights.voice / 2) * cue.voice : 0),
  );

  function consider(seq: number): void {
    const inPeriod = date(evidence, seq);
    if (!admits(seq) || (held[seq] === 0 && inPeriod === 0 && Number.isNaN(cosine[seq]))) return;
    const own = weights.words * words(evidence, seq) + forMeaning * meaning(evidence, seq) + weights.date * inPeriod;
    best.offer(seq, own + forSpeaker * speaker(evidence, seq) + (forKind[kind[seq] ?? 0] ?? 0));
  }

  /** No less than it can score with words of that worth. Most blocks fall at this one sum. */
  function atMost(seq: number, wordWorth: number): number {
    const closeness = ((cosine[seq] ?? NaN) - usual) / deviation;
    const at = minute[seq] ?? 0;
    return (
      weights.words * wordWorth +
      forMeaning * (Number.isNaN(closeness) ? MEANING_OF_WORDS * wordWorth : closeness) +
      (at >= from && at <= until ? weights.date : 0) +
      forSpeaker +
      (forKind[kind[seq] ?? 0] ?? 0)
    );
  }

  // The holders of the rarest words come first, and raise the bar for the rest.
  for (const seq of holders) if (atMost(seq, worth(held[seq] ?? 0)) >= best.bar) consider(seq);
  if (isAbsent && from > until) return best.seqs();
  const mostFromForm = forSpeaker + Math.max(...forKind);
  for (let end = catalogue.end; end > 1; end -= STRETCH) {
    const least = isAbsent ? Infinity : usual + (deviation * (best.bar - mostFromForm)) / forMeaning;
    for (const seq of closeOrDated(cosine, minute, Math.max(1, end - STRETCH), end, least, from, until))
      if (held[seq] === 0 && atMost(seq, 0) >= best.bar) consider(seq);
  }
  return best.seqs();
}

function ranked({ evidence, weights }: Search, neighbourhoods: readonly Neighbourhood[], count: number): Scored[] {
  return neighbourhoods
    .map((candidate) => ({ seq: candidate.seq, nearby: candidate.nearby, score: score(evidence, candidate, weights) }))
    .sort((a, b) => b.score - a.score || b.seq - a.seq)
    .slice(0, count);
}

/** Reads each block's vector and terms, and the terms of the turn that it follows. */
export function study({ ctx, evidence }: Search, neighbourhoods: readonly Neighbourhood[]): void {
  const { phrasing, words } = evidence;
  evidence.meaning.measure(neighbourhoods.map(({ seq }) => seq));
  const questions = neighbourhoods.map(({ nearby: [previous = 0] }) => previous).filter((seq) => words.held[seq] !== 0);
  const unread = [...new Set([...neighbourhoods.map(({ seq }) => seq), ...questions])].filter(
    (seq) => !phrasing.has(seq),
  );
  termsOfBlocks(ctx, unread).forEach((terms, index) =>
    phrasing.set(
      unread[index] ?? 0,
      phrasingOf(terms, words.terms, evidence.meaning.isMultilingual ? evidence.cue.tongue : null),
    ),
  );
}

const turnsOf = (neighbourhoods: readonly Neighbourhood[]): number[] =>
  [...new Set(neighbourhoods.flatMap(({ seq, nearby }) => [seq, ...nearby]))].filter((seq) => seq !== 0);

/** With no vector, a block needs a word of the cue in its candidate, or its date, to be a hit at all. */
function hasEvidence(evidence: Evidence, candidate: Neighbourhood): boolean {
  const { seq } = candidate;
  const embedded = !Number.isNaN(evidence.meaning.cosine[seq]);
  return embedded || words(evidence, seq) + wordsNearby(evidence, candidate) + date(evidence, seq) > 0;
}

/** Of the turns around a block, only the closest in meaning counts, so only those that may be it need be measured. */
function perhapsClosest({ meaning: { cosine, error } }: Evidence, { seq, nearby }: Neighbourhood): number[] {
  const closest = Math.max(...[seq, ...nearby].map((turn) => cosine[turn] || 0));
  return nearby.filter((turn) => turn !== 0 && (cosine[turn] ?? NaN) > closest - ERRORS_ALLOWED * error);
}

/** The best blocks, best first, and a few more than are wanted. `exhaustive` takes every block through every stage. */
export function bestBlocks(search: Search, wanted: number, exhaustive: boolean): Scored[] {
  const { evidence } = search;
  const room = (stage: keyof typeof SPARE): number => (exhaustive ? evidence.catalogue.end : wanted + SPARE[stage]);
  const neighbourhoods = (seqs: number[]): Neighbourhood[] => seqs.map((seq) => neighbourhoodOf(search, seq));

  const sown = seeds(search, room('seeds'));
  // A turn that is no seed itself gets in only beside a good one.
  const turns = [...new Set([...sown, ...turnsOf(neighbourhoods(sown.slice(0, room('withNeighbours'))))])];
  evidence.meaning.refine(turns);
  const evident = (candidates: Neighbourhood[]): Neighbourhood[] =>
    candidates.filter((candidate) => hasEvidence(evidence, candidate));
  const shortlist = ranked(search, evident(neighbourhoods(turns)), room('shortlist'));
  study(search, shortlist);
  evidence.meaning.refine(turnsOf(shortlist));
  const finalists = ranked(search, evident(shortlist), room('finalists'));
  evidence.meaning.measure(finalists.flatMap((finalist) => perhapsClosest(evidence, finalist)));
  return ranked(search, finalists, wanted + SPARE.finalists);
}
