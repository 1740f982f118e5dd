import { seededRandom } from '../../../engine/kernel/index.ts';
import type { Embedder } from '../../../engine/ports/embedder.ts';
import type { Random } from '../../../engine/ports/machine.ts';

/*
 * A made-up language with the statistics of a real one: half of it is English stop words, its other words follow
 * Zipf's law, and each conversation dwells on the words of one topic.
 */
const FILLERS = 'the i to and a it you of that is my for in was so with have we on this but be at what'.split(' ');
const SYLLABLES = ['b', 'd', 'f', 'g', 'k', 'l', 'm', 'n', 'p', 'r', 't', 'v', 'z'].flatMap((consonant) =>
  ['a', 'o', 'u', 'i'].map((vowel) => consonant + vowel),
);
const GENERAL_WORDS = 30_000;
const TOPICS = 2000;
const WORDS_PER_TOPIC = 40;
const DOMAINS = 24;
const SHARE = { filler: 0.5, topical: 0.18 } as const;

export const DIMENSIONS = 1024;

const WORDS = Array.from({ length: GENERAL_WORDS + TOPICS * WORDS_PER_TOPIC }, (_, number) =>
  [0, 1, 2].map((place) => SYLLABLES[Math.floor(number / SYLLABLES.length ** place) % SYLLABLES.length]).join(''),
);
const WORD_NUMBERS = new Map(WORDS.map((word, number) => [word, number]));

/** A rank below `count`, whose chance falls as 1 / (rank + `flatness`). */
export function zipf(random: Random, count: number, flatness: number): number {
  return Math.floor(flatness * (1 + count / flatness) ** random() - flatness);
}

export function pickTopic(random: Random): number {
  return zipf(random, TOPICS, 30);
}

function pickWord(random: Random, topic: number): string | undefined {
  const draw = random();
  if (draw < SHARE.filler) return FILLERS[zipf(random, FILLERS.length, 3)];
  if (draw < SHARE.filler + SHARE.topical)
    return WORDS[GENERAL_WORDS + topic * WORDS_PER_TOPIC + zipf(random, WORDS_PER_TOPIC, 2)];
  return WORDS[zipf(random, GENERAL_WORDS, 8)];
}

export function sentence(random: Random, topic: number, words: number): string {
  return Array.from({ length: words }, () => pickWord(random, topic)).join(' ');
}

export function contentWords(text: string): string[] {
  return (text.match(/[a-z]{6}/g) ?? []).filter((word) => WORD_NUMBERS.has(word));
}

/** Every direction is a window on one long run of noise: windows that differ are all but orthogonal. */
const noise = seededRandom(1);
const NOISE = Float32Array.from(
  { length: WORDS.length + TOPICS + DOMAINS + 2 * DIMENSIONS },
  () => noise() + noise() - 1,
);
/** Unrelated texts then have a cosine near 0.2, those of one domain 0.35, and those of one topic 0.6. */
const PULL = { everything: 0.5, domain: 0.1, topic: 0.16, word: 0.18 } as const;

function pullsOf(text: string): Map<number, number> {
  const words = contentWords(text).map((word) => WORD_NUMBERS.get(word) ?? 0);
  const pulls = new Map<number, number>([
    [WORDS.length + TOPICS + DOMAINS, PULL.everything * Math.sqrt((1 + words.length) / 13)],
  ]);
  const pull = (direction: number, by: number): unknown => pulls.set(direction, (pulls.get(direction) ?? 0) + by);
  for (const word of words) {
    pull(word, PULL.word);
    if (word < GENERAL_WORDS) continue;
    const topic = Math.floor((word - GENERAL_WORDS) / WORDS_PER_TOPIC);
    pull(WORDS.length + topic, PULL.topic);
    pull(WORDS.length + TOPICS + (topic % DOMAINS), PULL.domain);
  }
  return pulls;
}

export function vectorFor(text: string): Float32Array {
  const vector = new Float32Array(DIMENSIONS);
  for (const [direction, by] of pullsOf(text))
    for (let index = 0; index < DIMENSIONS; index++)
      vector[index] = (vector[index] ?? 0) + by * (NOISE[direction + index] ?? 0);
  let squares = 0;
  for (let index = 0; index < DIMENSIONS; index++) squares += (vector[index] ?? 0) ** 2;
  const scale = 1 / Math.sqrt(squares);
  for (let index = 0; index < DIMENSIONS; index++) vector[index] = (vector[index] ?? 0) * scale;
  return vector;
}

/** Its vectors cluster as a real model's do: all lean one way, and gather by domain, by topic and by shared words. */
export const madeUpEmbedder: Embedder = {
  name: 'made-up',
  fingerprint: 'made-up-1',
  dimensions: DIMENSIONS,
  embedQuery: (text) => Promise.resolve(vectorFor(text)),
  embedDocuments: (texts) => Promise.resolve(texts.map((text) => [vectorFor(text)])),
};
