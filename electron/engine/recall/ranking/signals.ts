import { DAY, MINUTE } from '#shared/time.ts';
import { KINDS } from '../../data/index.ts';
import type { Cue } from '../cue/cue.ts';
import type { Catalogue } from '../indexes/catalogue.ts';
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
const DATE_SLACK_DAYS = { before: 1, after: 7 } as const;
const NEAR_A_DATE = 0.3;
const SECOND_SPEAKER = 0.55;
const OPENING_TURNS = 24;

function focus({ catalogue }: Evidence, seq: number): number {
  const bytes = catalogue.bytes[seq] ?? 0;
  return bytes <= FOCUSED_BYTES ? 1 : 1 / (1 + 0.2 * Math.log(bytes / FOCUSED_BYTES));
}

const held = ({ words }: Evidence, seq: number): number => words.held[seq] ?? 0;

/** The cue's words that it has, the rarer the better. */
export function words(evidence: Evidence, seq: number): number {
  const set = held(evidence, seq);
  return set === 0 ? 0 : evidence.words.worth(set) * focus(evidence, seq);
}

/** How many deviations closer to the cue it is than the usual block. */
export function meaning(evidence: Evidence, seq: number): number {
  const { cosine, usual, deviation } = evidence.meaning;
  const value = cosine[seq] ?? NaN;
  return Number.isNaN(value) ? MEANING_OF_WORDS * words(evidence, seq) : (value - usual) / deviation;
}

/** The cue's words that it lacks, and the turns around it have. */
export function wordsNearby(evidence: Evidence, { seq, nearby }: Neighbourhood): number {
  let seen = held(evidence, seq);
  let lent = 0;
  nearby.forEach((turn, index) => {
    const more = seen | held(evidence, turn);
    if (more === seen) return;
    lent +=
      (evidence.words.worth(more) - evidence.words.worth(seen)) * focus(evidence, turn) * (NEARNESS[index]?.[1] ?? 0);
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
  const asked = evidence.phrasing.get(previous)?.asked ?? 0;
  return evidence.cue.isLookup ? 0 : evidence.words.worth(asked) * focus(evidence, previous);
}

/** It brings the cue's words up, where later turns only repeat them. */
export function firstMention(evidence: Evidence, { seq, nearby }: Neighbourhood): number {
  const before = nearby.reduce(
    (set, turn, index) => ((NEARNESS[index]?.[0] ?? 0) < 0 ? set | held(evidence, turn) : set),
    0,
  );
  return evidence.words.worth(held(evidence, seq) & ~before) * focus(evidence, seq);
}

/** It was said by whom the cue names. What nobody said, such as a memory, may be about anyone. */
export function speaker({ cue: { speakers, voice }, catalogue }: Evidence, seq: number): number {
  const role = KINDS[catalogue.kind[seq] ?? 0]?.role;
  if (speakers.length === 0) return voice && (role ?? 'user') === voice.role ? voice.certainty : 0;
  const place = speakers.indexOf(catalogue.speaker[seq] ?? 0);
  return place === 0 ? 1 : place > 0 || !role ? SECOND_SPEAKER : 0;
}

/** It was said when the cue says, or soon after: things are told once they have happened. */
export function date({ cue, catalogue }: Evidence, seq: number): number {
  const at = (catalogue.minute[seq] ?? 0) * MINUTE;
  let best = 0;
  for (const { from, until } of cue.periods) {
    const slacks = Math.max((from - at) / DATE_SLACK_DAYS.before, (at - until) / DATE_SLACK_DAYS.after) / DAY;
    if (slacks <= 0) return 1;
    if (slacks < 2) best = Math.max(best, NEAR_A_DATE * (1 - slacks / 2));
  }
  return best;
}

/** The cue is about a time, and it names one. */
export function saysWhen({ cue, phrasing }: Evidence, seq: number): number {
  if (!phrasing.get(seq)?.saysWhen) return 0;
  return cue.asksWhen ? 1 : cue.periods.length > 0 ? 0.6 : 0;
}

/** A question, or a remark about the listener, tells less than a statement does. */
export function telling({ cue, phrasing, catalogue }: Evidence, seq: number): number {
  const { asks = false, addresses = false } = phrasing.get(seq) ?? {};
  const advises = KINDS[catalogue.kind[seq] ?? 0]?.role === 'assistant' && cue.voice?.role === 'assistant';
  return cue.isLookup || advises ? 0 : -Number(asks) - Number(addresses);
}

/** A conversation's subject and its news come first. */
export function opening({ cue, catalogue }: Evidence, seq: number): number {
  let turns = 0;
  for (let at = catalogue.previous[seq]; at && turns < OPENING_TURNS; at = catalogue.previous[at]) turns++;
  return cue.isLookup ? 0 : 1 - Math.log1p(turns) / Math.log1p(OPENING_TURNS);
}

const STANDING_BY_KIND = Float32Array.from(KINDS, (kind) => {
  if (kind?.tier === 'ltm') return STANDING.longTerm;
  return kind?.level === 'episode' ? STANDING.episode : kind?.level === 'knowledge' ? STANDING.note : STANDING.message;
});

/** What has been reviewed comes before what was only said. */
export function standing({ catalogue }: Evidence, seq: number): number {
  return STANDING_BY_KIND[catalogue.kind[seq] ?? 0] ?? 0;
}
