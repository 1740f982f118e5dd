import module from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { followParent, handOver } from './handover.js';
import { isNewEnough, obtainNode } from './node.js';
import { IS_CHECKOUT, ROOT } from './places.js';
import { say } from './report.js';

/**
 * Runs an entry point in this process, once there is a Node, the packages and a build for it. Everything in this folder
 * is plain JavaScript with no dependency, because it runs before any of those.
 * @param {string | null} entry From the package's root. With null, there is only the set-up.
 * @param {{ args: string[], underNpm: boolean }} options
 */
export async function launch(entry, { args, underNpm }) {
  followParent(underNpm);
  try {
    if (!isNewEnough(process.versions.node)) {
      handOver(await obtainNode());
      return;
    }
    if (IS_CHECKOUT) await (await import('./checkout.js')).prepareCheckout();
  } catch (error) {
    say(error instanceof Error ? error.message : String(error));
    process.exit(1);
  }

  if (entry === null) return;
  const file = join(ROOT, entry);
  process.argv = [process.execPath, file, ...args];
  module.enableCompileCache();
  await import(pathToFileURL(file).href);
}
