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
const SPARE = { seeds: 240, withNeighbours: 70, shortlist: 30, finalists: 15 } as const;
const ERRORS_ALLOWED = 2;
const OFFSETS = NEARNESS.map(([offset]) => offset);

export function neighbourhoodOf({ evidence: { catalogue }, admits }: Search, seq: number): Neighbourhood {
  const nearby = [];
  for (const offset of OFFSETS) {
    const step = offset < 0 ? catalogue.previous : catalogue.next;
    let turn = seq;
    for (let left = Math.abs(offset); left > 0; left--) turn = step[turn] ?? 0;
    nearby.push(admits(turn) ? turn : 0);
  }
  return { seq, nearby };
}

/** It sees every block. It is a function of plain arguments, which the compiler keeps in registers. */
function saidBetween(minute: Int32Array, end: number, from: number, until: number): number[] {
  const seqs = [];
  for (let seq = 1; seq < end; seq++) if ((minute[seq] ?? 0) >= from && (minute[seq] ?? 0) <= until) seqs.push(seq);
  return seqs;
}

/** One pass over every block that could match, on what is in memory and without its neighbours. */
function seeds({ evidence, admits, weights }: Search, count: number): number[] {
  const best = new Best(count);
  const { cue, catalogue } = evidence;
  const { kind, minute } = catalogue;
  const { held, holders, worth } = evidence.words;
  const { cosine, usual, deviation } = evidence.meaning;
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

  const mostFromForm = Math.max(...forKind);
  const considered = new Set<number>();

  function consider(seq: number): void {
    if (considered.has(seq) || !admits(seq)) return;
    considered.add(seq);
    const inPeriod = date(evidence, seq);
    if (held[seq] === 0 && inPeriod === 0 && Number.isNaN(cosine(seq))) return;
    const own = weights.words * words(evidence, seq) + forMeaning * meaning(evidence, seq) + weights.date * inPeriod;
    best.offer(seq, own + forSpeaker * speaker(evidence, seq) + (forKind[kind[seq] ?? 0] ?? 0));
  }

  /** No less than it can score with that cosine. Most blocks fall at this one sum. */
  function atMost(seq: number, closeness: number, forDate: number): number {
    const wordWorth = worth(held[seq] ?? 0);
    const deviations = Number.isNaN(closeness) ? MEANING_OF_WORDS * wordWorth : (closeness - usual) / deviation;
    return weights.words * wordWorth + forMeaning * deviations + forDate + forSpeaker + (forKind[kind[seq] ?? 0] ?? 0);
  }

  for (const seq of from <= until ? saidBetween(minute, catalogue.end, from, until) : [])
    if (atMost(seq, cosine(seq), weights.date) >= best.bar) consider(seq);
  // The holders of the rarest words come first, and raise the bar for the rest.
  for (const seq of holders) {
    const lead = weights.words * worth(held[seq] ?? 0) + (forKind[kind[seq] ?? 0] ?? 0);
    // With no more of a lead than its form could give it, a block is left to be found by its meaning.
    if (lead <= mostFromForm && atMost(seq, NaN, 0) < best.bar) continue;
    if (atMost(seq, cosine(seq), 0) >= best.bar) consider(seq);
  }
  evidence.meaning.eachAsClose(
    () => usual + (deviation * (best.bar - forSpeaker - mostFromForm)) / forMeaning,
    (seq, closeness) => {
      if (atMost(seq, closeness, 0) >= best.bar) consider(seq);
    },
  );
  return best.seqs();
}

function ranked({ evidence, weights }: Search, neighbourhoods: readonly Neighbourhood[], count: number): Scored[] {
  const best = new Best(count);
  const bySeq = new Map<number, Scored>();
  for (const each of neighbourhoods) {
    const scored = { seq: each.seq, nearby: each.nearby, score: score(evidence, each, weights) };
    if (scored.score < best.bar) continue;
    best.offer(each.seq, scored.score);
    bySeq.set(each.seq, scored);
  }
  return best
    .seqs()
    .map((seq) => bySeq.get(seq))
    .filter((scored) => scored !== undefined);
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

function turnsOf(neighbourhoods: readonly Neighbourhood[], others: readonly number[] = []): number[] {
  const turns = new Set(others);
  for (const { seq, nearby } of neighbourhoods) {
    turns.add(seq);
    for (const turn of nearby) if (turn !== 0) turns.add(turn);
  }
  return [...turns];
}

/** With no vector, a block needs a word of the cue in its candidate, or its date, to be a hit at all. */
function hasEvidence(evidence: Evidence, candidate: Neighbourhood): boolean {
  const { seq } = candidate;
  const embedded = !Number.isNaN(evidence.meaning.cosine(seq));
  return embedded || words(evidence, seq) + wordsNearby(evidence, candidate) + date(evidence, seq) > 0;
}

/** Of the turns around a block, only the closest in meaning counts, so only those that may be it need be measured. */
function perhapsClosest({ meaning: { cosine, error } }: Evidence, { seq, nearby }: Neighbourhood): number[] {
  const closest = Math.max(...[seq, ...nearby].map((turn) => cosine(turn) || 0));
  return nearby.filter((turn) => turn !== 0 && cosine(turn) > closest - ERRORS_ALLOWED * error);
}

/** The best blocks, best first, and a few more than are wanted. `exhaustive` takes every block through every stage. */
export function bestBlocks(search: Search, wanted: number, exhaustive: boolean): Scored[] {
  const { evidence } = search;
  const room = (stage: keyof typeof SPARE): number => (exhaustive ? evidence.catalogue.end : wanted + SPARE[stage]);
  const neighbourhoods = (seqs: number[]): Neighbourhood[] => seqs.map((seq) => neighbourhoodOf(search, seq));

  const sown = seeds(search, room('seeds'));
  // A turn that is no seed itself gets in only beside a good one.
  const turns = turnsOf(neighbourhoods(sown.slice(0, room('withNeighbours'))), sown);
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
