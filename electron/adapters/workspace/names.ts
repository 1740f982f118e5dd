import { ReverieError } from '#shared/errors.ts';

const FILE_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .()-]{0,99}$/u;

/** A name with no folder in it, so that nothing is written through one that has been swapped for a link. */
export function assertPlainName(name: string): void {
  if (!FILE_NAME.test(name)) throw new ReverieError('forbidden', `${name} is not a plain file name, such as notes.md.`);
}
