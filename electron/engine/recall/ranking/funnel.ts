import { type Audience, termsOfBlocks } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { Best } from './best.ts';
import { phrasingOf } from './phrasing.ts';
import { score } from './score.ts';
import { seeds } from './seeds.ts';
import { date, type Evidence, type Neighbourhood, words, wordsNearby } from './signals.ts';
import { NEARNESS, type Weights } from './weights.ts';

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
const SPARE = { seeds: 390, withNeighbours: 80, shortlist: 30, finalists: 15 } as const;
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

  const sown = seeds(evidence, search.admits, search.weights, room('seeds'));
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
