import type { Hit } from '#shared/api/recall.ts';
import type { Evidence, Neighbourhood } from './signals.ts';
import * as signal from './signals.ts';
import type { Weights } from './weights.ts';

/** A block that does not match gains little by its form: only from this much on does it earn each boost in full. */
const FULL_MATCH = 2;
const LEAST_BOOST = 0.1;

function byWords(evidence: Evidence, candidate: Neighbourhood, weights: Weights): number {
  return (
    weights.words * signal.words(evidence, candidate.seq) +
    weights.wordsNearby * signal.wordsNearby(evidence, candidate) +
    weights.answer * signal.answer(evidence, candidate)
  );
}

function byMeaning(evidence: Evidence, candidate: Neighbourhood, weights: Weights): number {
  return (
    weights.meaning * signal.meaning(evidence, candidate.seq) +
    weights.inPassing * signal.inPassing(evidence, candidate.seq) +
    weights.meaningNearby * signal.meaningNearby(evidence, candidate) +
    weights.words * signal.translated(evidence, candidate.seq)
  );
}

/** How well a neighbourhood matches, whatever its form and whoever said it. */
export function match(evidence: Evidence, candidate: Neighbourhood, weights: Weights): number {
  return byWords(evidence, candidate, weights) + byMeaning(evidence, candidate, weights);
}

export const earnedBy = (matched: number): number => Math.max(LEAST_BOOST, Math.min(1, matched / FULL_MATCH));

/** All but wishes, links and life cycle, which are added to the few that are left. */
export function score(evidence: Evidence, candidate: Neighbourhood, weights: Weights): number {
  const { seq } = candidate;
  const matched = match(evidence, candidate, weights);
  const boosts = weights.speaker * signal.speaker(evidence, seq) + weights.standing * signal.standing(evidence, seq);
  return (
    matched +
    boosts * earnedBy(matched) +
    weights.date * signal.date(evidence, seq) +
    weights.voice * signal.voice(evidence, seq)
  );
}

/** What a score is made of. Whatever took away from it has no share. */
export function sharesOf(
  evidence: Evidence,
  hit: Neighbourhood & { score: number },
  weights: Weights,
  lifecycle: number,
): Hit['shares'] {
  // With no vector, the meaning that is assumed of a block comes from its words.
  const embedded = !Number.isNaN(evidence.meaning.cosine(hit.seq));
  const semantic = embedded ? Math.max(0, byMeaning(evidence, hit, weights)) : 0;
  const lexical = Math.max(0, (embedded ? byWords : match)(evidence, hit, weights));
  const other = Math.max(0, hit.score - match(evidence, hit, weights));
  const whole = lexical + semantic + lifecycle + other || 1;
  return { lexical: lexical / whole, semantic: semantic / whole, lifecycle: lifecycle / whole, other: other / whole };
}
