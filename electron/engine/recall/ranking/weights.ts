/** What each signal adds to a score when it is 1. `npm run bench:fit` fits them, and shows what each is worth. */
export const WEIGHTS = {
  words: 2.8,
  meaning: 0.45,
  inPassing: 0.7,
  wordsNearby: 2.6,
  meaningNearby: 0.45,
  answer: 1.35,
  speaker: 2.5,
  voice: 3.9,
  date: 4.2,
  wishes: 4,
  standing: 1.5,
  links: 1,
  lifecycle: 0.15,
};

export type Weights = typeof WEIGHTS;

/** How much a cue's word counts when it is only in a turn nearby: the nearest first, and before ahead of after. */
export const NEARNESS: readonly (readonly [offset: number, share: number])[] = [
  [-1, 0.8],
  [-2, 0.75],
  [1, 0.6],
  [2, 0.5],
  [-3, 0.35],
  [3, 0.3],
  [-4, 0.3],
  [4, 0.3],
];

/** Of each kind of block, how far it stands above a message that matches as well. */
export const STANDING = { longTerm: 1, note: 0.4, message: 0, episode: -0.7 } as const;

/** What a word counts for when only another with the same beginning is there: "counsellor" for "counselling". */
export const KIN_SHARE = 0.4;

/** The meaning, in deviations, that is assumed of a block which has all the cue's words and no vector. */
export const MEANING_OF_WORDS = 1.5;

/** What is taken from a hit that says the same as a better one. */
export const REPEAT_PENALTY = 2;
