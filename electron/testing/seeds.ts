import { crc32 } from 'node:zlib';

let last = 0;

/** Each engine gets another, so that two on one store make different ids. */
export function nextSeed(): number {
  return ++last;
}

/** Test files share a process, and a test's random numbers must not depend on which ran before it. */
export function seedFrom(name: string): void {
  last = crc32(name);
}
