import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../../', import.meta.url));

/** An installed package has its bundle, and no source to build it from. */
export const IS_CHECKOUT = existsSync(join(ROOT, 'electron', 'hosts'));

/**
 * The first of these programs that is on the PATH.
 * @param {...string} names
 */
export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => folder !== '');
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return names.flatMap((name) => folders.map((folder) => join(folder, name + suffix))).find((file) => existsSync(file));
}

/** Makes `node` mean this Node for every program that is started from here on. */
export function putThisNodeFirst() {
  process.env.PATH = `${dirname(process.execPath)}${delimiter}${process.env.PATH ?? ''}`;
}
