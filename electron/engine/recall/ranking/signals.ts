import { DAY, MINUTE } from '#shared/time.ts';
import { KINDS } from '../../data/index.ts';
import type { Cue } from '../cue/cue.ts';
import type { Catalogue } from '../indexes/catalogue.ts';
import { hasOpening } from '../opening.ts';
import type { MeaningEvidence } from './meaning-evidence.ts';
import type { Phrasing } from './phrasing.ts';
import { MEANING_OF_WORDS, NEARNESS, STANDING } from './weights.ts';
import type { WordEvidence } from './word-evidence.ts';

/** All that one search knows. Signals are pure functions of it. */
export interface Evidence {
  cue: Cue;
  catalogue: Catalogue;
  words: WordEvidence;
  meaning: MeaningEvidence;
  /** The blocks that state a standing wish, if the cue is a request. */
  wishes: Int32Array;
  /** Read only for the blocks that are still in the running. */
  phrasing: Map<number, Phrasing>;
}

/** A block, and the turns at each offset of `NEARNESS` from it; 0 where there is none. */
export interface Neighbourhood {
  seq: number;
  nearby: number[];
}

/** A text longer than this has words by chance. */
const FOCUSED_BYTES = 500;
/** A turn longer than this lends its words only in proportion: a long answer has every word of its subject. */
const LENDING_BYTES = 300;
/** From this many deviations on, a block in another language is credited with the words that it cannot have. */
const TRANSLATED = { from: 1.5, wordsEach: 0.6 } as const;
const DATE_SLACK_DAYS = { before: 1, after: 7 } as const;
/** What is assumed of a turn whose terms have not been read yet. */
const MAY_ASK = 0.6;
const NEAR_A_DATE = 0.3;
const SECOND_SPEAKER = 0.55;

function focus({ catalogue }: Evidence, seq: number): number {
  const bytes = catalogue.bytes[seq] ?? 0;
  return bytes <= FOCUSED_BYTES ? 1 : 1 / (1 + 0.2 * Math.log(bytes / FOCUSED_BYTES));
}

const lending = ({ catalogue }: Evidence, seq: number): number =>
  Math.min(1, LENDING_BYTES / (catalogue.bytes[seq] || 1));

const held = ({ words }: Evidence, seq: number): number => words.held[seq] ?? 0;

/** The cue's words that it has, the rarer the better. */
export function words(evidence: Evidence, seq: number): number {
  const set = held(evidence, seq);
  return set === 0 ? 0 : evidence.words.worth(set) * focus(evidence, seq);
}

/** How many deviations closer to the cue it is than the usual block. */
export function meaning(evidence: Evidence, seq: number): number {
  const { cosine, usual, deviation } = evidence.meaning;
  const value = cosine(seq);
  return Number.isNaN(value) ? MEANING_OF_WORDS * words(evidence, seq) : (value - usual) / deviation;
}

/** Below 0 by as many deviations as a turn's opening is further from the cue than its nearest part. */
export function inPassing({ catalogue, meaning }: Evidence, seq: number): number {
  return hasOpening(KINDS[catalogue.kind[seq] ?? 0]?.role) ? -meaning.leadOverFirst(seq) / meaning.deviation : 0;
}

/** What its words would be worth in the cue's language. Until its terms have been read, it may be in another. */
export function translated(evidence: Evidence, seq: number): number {
  if (!evidence.meaning.isMultilingual) return 0;
  const phrasing = evidence.phrasing.get(seq);
  if (phrasing?.inCuesLanguage) return 0;
  // Small talk is close to every cue, and here no words can tell it from an answer.
  const distinct = phrasing ? evidence.meaning.distinctness(seq) / evidence.meaning.deviation : 0;
  return Math.max(
    0,
    (meaning(evidence, seq) + distinct - TRANSLATED.from) * TRANSLATED.wordsEach - words(evidence, seq),
  );
}

/** The cue's words that it lacks, and the turns around it have. */
export function wordsNearby(evidence: Evidence, { seq, nearby }: Neighbourhood): number {
  let seen = held(evidence, seq);
  let lent = 0;
  nearby.forEach((turn, index) => {
    const more = seen | held(evidence, turn);
    if (more === seen) return;
    lent +=
      (evidence.words.worth(more) - evidence.words.worth(seen)) * lending(evidence, turn) * (NEARNESS[index]?.[1] ?? 0);
    seen = more;
  });
  return lent;
}

/** The best meaning in its place: the talk there is on the cue's subject. */
export function meaningNearby(evidence: Evidence, { seq, nearby }: Neighbourhood): number {
  let best = Math.max(0, meaning(evidence, seq));
  for (const turn of nearby) if (turn !== 0) best = Math.max(best, meaning(evidence, turn));
  return best;
}

/** The turn before it asks what the cue asks. */
export function answer(evidence: Evidence, { nearby: [previous = 0] }: Neighbourhood): number {
  if (evidence.cue.isLookup || held(evidence, previous) === 0) return 0;
  const asked = evidence.phrasing.get(previous)?.asked;
  const { worth } = evidence.words;
  return lending(evidence, previous) * (asked === undefined ? MAY_ASK * worth(held(evidence, previous)) : worth(asked));
}

/** It was said by whom the cue names. What nobody said, such as a memory, may be about anyone. */
export function speaker({ cue: { speakers }, catalogue }: Evidence, seq: number): number {
  if (speakers.length === 0) return 0;
  const place = speakers.indexOf(catalogue.speaker[seq] ?? 0);
  return place === 0 ? 1 : place > 0 || !KINDS[catalogue.kind[seq] ?? 0]?.role ? SECOND_SPEAKER : 0;
}

/** An assistant said it: better if the cue asks what it said, and otherwise worse. */
export function voice({ cue, catalogue }: Evidence, seq: number): number {
  return KINDS[catalogue.kind[seq] ?? 0]?.role === 'assistant' ? cue.voice : 0;
}

/** It was said when the cue says, or soon after: things are told once they have happened. */
export function date({ cue, catalogue }: Evidence, seq: number): number {
  if (cue.periods.length === 0) return 0;
  const at = (catalogue.minute[seq] ?? 0) * MINUTE;
  let best = 0;
  for (const { from, until } of cue.periods) {
    const slacks = Math.max((from - at) / DATE_SLACK_DAYS.before, (at - until) / DATE_SLACK_DAYS.after) / DAY;
    if (slacks <= 0) return 1;
    if (slacks < 2) best = Math.max(best, NEAR_A_DATE * (1 - slacks / 2));
  }
  return best;
}

/** Outside these minutes, `date` is 0. */
export function minutesNearDates({ periods }: Cue): { from: number; until: number } {
  return {
    from: (Math.min(...periods.map(({ from }) => from)) - 2 * DATE_SLACK_DAYS.before * DAY) / MINUTE,
    until: (Math.max(...periods.map(({ until }) => until)) + 2 * DATE_SLACK_DAYS.after * DAY) / MINUTE,
  };
}

export const STANDING_BY_KIND = Float32Array.from(KINDS, (kind) => {
  if (kind?.tier === 'ltm') return STANDING.longTerm;
  return kind?.level === 'episode' ? STANDING.episode : kind?.level === 'knowledge' ? STANDING.note : STANDING.message;
});

/** What has been reviewed comes before what was only said. */
export function standing({ catalogue }: Evidence, seq: number): number {
  return STANDING_BY_KIND[catalogue.kind[seq] ?? 0] ?? 0;
}
