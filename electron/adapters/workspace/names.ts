import { ReverieError } from '#shared/errors.ts';
import { DEVICE_NAME } from '#shared/file-names.ts';

const FILE_NAME = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .()-]{0,99}$/u;

/** A name with no folder in it, so that nothing is written through one that has been swapped for a link. */
export function assertPlainName(name: string): void {
  if (!FILE_NAME.test(name)) throw new ReverieError('forbidden', `${name} is not a plain file name, such as notes.md.`);
  // On every system, since a data folder may move to Windows, where most programs could neither open nor delete it.
  if (DEVICE_NAME.test(name) || /[. ]$/.test(name))
    throw new ReverieError('forbidden', `Windows allows no file called "${name}". Choose another name.`);
}
