import { type Audience, termsOfBlocks } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { Best } from './best.ts';
import { phrasingOf } from './phrasing.ts';
import { score } from './score.ts';
import { date, type Evidence, meaning, type Neighbourhood, speaker, standing, words, wordsNearby } from './signals.ts';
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
const SPARE = { seeds: 150, shortlist: 100, finalists: 20 } as const;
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

/** One pass over every block that could match, on what is in memory and without its neighbours. */
function seeds({ evidence, admits, weights }: Search, count: number): number[] {
  const best = new Best(count);
  const { held, holders } = evidence.words;
  const { cosine, usual, deviation } = evidence.meaning;
  const dated = evidence.cue.periods.length > 0;
  const [forWords, forMeaning] = [weights.words + weights.firstMention, weights.meaning + weights.meaningNearby];
  const mostFromBoosts = weights.speaker / 2 + weights.standing;
  function consider(seq: number): void {
    if (!admits(seq)) return;
    const inPeriod = dated ? date(evidence, seq) : 0;
    if (held[seq] === 0 && inPeriod === 0 && Number.isNaN(cosine[seq])) return;
    const own = forWords * words(evidence, seq) + forMeaning * meaning(evidence, seq) + weights.date * inPeriod;
    if (own + mostFromBoosts < best.bar) return;
    best.offer(seq, own + (weights.speaker / 2) * speaker(evidence, seq) + weights.standing * standing(evidence, seq));
  }

  for (const seq of holders) consider(seq);
  if (!dated && evidence.meaning.isAbsent) return best.seqs();
  // The rest have only their meaning and their date, and the words have raised the bar: most fall at one comparison.
  const mostFromOthers = mostFromBoosts + (dated ? weights.date : 0);
  for (let seq = evidence.catalogue.end - 1; seq > 0; seq--) {
    const tooFar = forMeaning * ((cosine[seq] ?? 0) - usual) < (best.bar - mostFromOthers) * deviation;
    if (!tooFar && held[seq] === 0) consider(seq);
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
    phrasing.set(unread[index] ?? 0, phrasingOf(terms, words.terms)),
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

/** The best blocks, best first, and a few more than are wanted. `exhaustive` takes every block through every stage. */
export function bestBlocks(search: Search, wanted: number, exhaustive: boolean): Scored[] {
  const { evidence } = search;
  const room = (stage: keyof typeof SPARE): number => (exhaustive ? evidence.catalogue.end : wanted + SPARE[stage]);
  const neighbourhoods = (seqs: number[]): Neighbourhood[] => seqs.map((seq) => neighbourhoodOf(search, seq));

  const sown = seeds(search, room('seeds'));
  evidence.meaning.measure(sown);
  const candidates = neighbourhoods(turnsOf(neighbourhoods(sown))).filter((candidate) =>
    hasEvidence(evidence, candidate),
  );
  const shortlist = ranked(search, candidates, room('shortlist'));
  study(search, shortlist);
  const finalists = ranked(search, shortlist, room('finalists'));
  evidence.meaning.measure(turnsOf(finalists));
  return ranked(search, finalists, wanted + SPARE.finalists);
}
