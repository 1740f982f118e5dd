import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import type { Folder } from '../../engine/ports/workspace.ts';
import { decodeText } from '../system/text.ts';
import { systemCode } from '../system/index.ts';

const MOST = {
  fileBytes: 2 * 1024 * 1024,
  wholeBytes: 20 * 1024 * 1024,
  entries: 500,
  filesSearched: 5000,
  matches: 100,
  lineChars: 300,
} as const;
const NOT_SEARCHED = new Set(['.git', 'node_modules']);

function assertInside(root: string, path: string, asked: string): void {
  const way = relative(root, path);
  if (way === '..' || way.startsWith(`..${sep}`) || isAbsolute(way)) {
    throw new ReverieError('forbidden', `${asked} is outside the folder.`);
  }
}

/** Checked as written and again with links followed, so that the answer never tells whether something outside exists. */
async function realInside(root: string, asked: string): Promise<string> {
  if (asked.includes('\0')) throw new ReverieError('invalid-input', 'A path cannot hold a NUL.');
  assertInside(root, resolve(root, asked), asked);
  try {
    const path = await realpath(resolve(root, asked));
    assertInside(await realpath(root), path, asked);
    return path;
  } catch (error) {
    if (systemCode(error) === 'ENOENT' || systemCode(error) === 'ENOTDIR')
      throw new ReverieError('not-found', `There is no ${asked} in the folder.`);
    throw error;
  }
}

/** Null for what is not a text file of a size to read. */
async function readText(path: string): Promise<string | null> {
  const stats = await stat(path);
  if (!stats.isFile() || stats.size > MOST.fileBytes) return null;
  const text = decodeText(await readFile(path));
  return text.includes('\0') ? null : text;
}

/** Relative paths of plain files. Links are not followed. */
export async function* walk(root: string, folder = ''): AsyncGenerator<string> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    if (entry.isFile()) yield join(folder, entry.name);
    else if (entry.isDirectory() && !NOT_SEARCHED.has(entry.name)) yield* walk(root, join(folder, entry.name));
  }
}

export function openFolder(root: string): Folder {
  return {
    async list(path) {
      const entries = await readdir(await realInside(root, path), { withFileTypes: true });
      const names = entries.map((entry) => entry.name + (entry.isDirectory() ? '/' : '')).sort();
      return names.length > MOST.entries
        ? [...names.slice(0, MOST.entries), `(and ${names.length - MOST.entries} more)`]
        : names;
    },
    async read(path) {
      const text = await readText(await realInside(root, path));
      if (text === null) throw new ReverieError('unreadable-file', `${path} is not a text file of 2 MB or less.`);
      return text;
    },
    async bytes(path) {
      const real = await realInside(root, path);
      const stats = await stat(real);
      if (!stats.isFile() || stats.size > MOST.wholeBytes)
        throw new ReverieError('unreadable-file', `${path} is not a file of 20 MB or less.`);
      return readFile(real);
    },
    async search(phrase, signal) {
      const real = await realInside(root, '.');
      const wanted = phrase.toLowerCase();
      const matches: string[] = [];
      let searched = 0;
      for await (const path of walk(real)) {
        signal?.throwIfAborted();
        if (++searched > MOST.filesSearched || matches.length >= MOST.matches)
          return [...matches.slice(0, MOST.matches), '(stopped here; there may be more)'];
        for (const [index, line] of (await readText(join(real, path)))?.split(/\r?\n/).entries() ?? []) {
          if (matches.length <= MOST.matches && line.toLowerCase().includes(wanted))
            matches.push(`${path}:${index + 1}: ${line.trim().slice(0, MOST.lineChars)}`);
        }
      }
      return matches;
    },
  };
}
