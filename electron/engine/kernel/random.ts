import type { Random } from '../ports/machine.ts';

/** The same seed gives the same numbers, on any machine (SplitMix32). */
export function seededRandom(seed: number): Random {
  let state = seed | 0;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

export function randomHex(random: Random, digits: number): string {
  let hex = '';
  while (hex.length < digits)
    hex += Math.floor(random() * 0x10000)
      .toString(16)
      .padStart(4, '0');
  return hex.slice(0, digits);
}

export function newId(random: Random, prefix: string): string {
  return `${prefix}_${randomHex(random, 12)}`;
}
