import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { systemCode } from '../system/index.ts';
import { namesIn, PRIVATE } from './files.ts';

const inboxBeside = (scratchFolder: string): string => join(dirname(scratchFolder), 'inbox');

/** Leaves word of a call where any engine will find it, and gives the function that takes the word back. */
export function leaveInInbox(scratchFolder: string, call: object): () => void {
  const file = join(inboxBeside(scratchFolder), `${Date.now()}-${process.pid}.json`);
  mkdirSync(dirname(file), { recursive: true, mode: PRIVATE.folder });
  writeFileSync(`${file}.part`, JSON.stringify(call), { mode: PRIVATE.file, flush: true });
  renameSync(`${file}.part`, file);
  return () => rmSync(file, { force: true });
}

/** Oldest first. */
export function readInbox(scratchFolder: string): { file: string; call: unknown }[] {
  const folder = inboxBeside(scratchFolder);
  return namesIn(folder)
    .filter((name) => name.endsWith('.json'))
    .sort()
    .flatMap((name) => {
      const file = join(folder, name);
      try {
        return { file, call: JSON.parse(readFileSync(file, 'utf8')) as unknown };
      } catch (error) {
        // Its hook got through, and has just taken it back.
        if (systemCode(error) === 'ENOENT') return [];
        throw error;
      }
    });
}
