import type { Random } from '../ports/host.ts';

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
