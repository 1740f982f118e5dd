import { createReadStream, type Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve, sep } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { ReverieError, hasCode } from '#shared/errors.ts';
import type { ImportFiles } from '../../engine/ports/import-files.ts';
import { systemCode } from '../system/index.ts';
import { CHUNK_BYTES, isZip, readersOf, unreadable, type ByteSource } from './bytes.ts';
import { checkEncoding } from './decode.ts';
import { checkFileCount, unpackingAllowance } from './limits.ts';
import { fullPath, kindAt, usualFolders } from './places.ts';
import { NOT_TEXT, TEMPLATES, isIgnored, isTemplates, isWorthOpening } from './selection.ts';
import { watchFolders } from './watch.ts';
import { gatherZip, type Gathering } from './zip.ts';

/** A small file gets a small buffer, with room to have grown. */
const SPARE_BYTES = 4096;

interface OnDisk {
  name: string;
  location: string;
  chosen: boolean;
}

export function createImportFiles(env: NodeJS.ProcessEnv = process.env): ImportFiles {
  return {
    fullPath: (typed) => fullPath(typed, env),
    kindAt,
    usualFolders: () => usualFolders(env),
    watch: watchFolders,
    async open(paths, signal, encoding) {
      if (encoding !== undefined) checkEncoding(encoding);
      const gathering: Gathering = { files: [], passedOver: [], cleanUps: [], signal, encoding };
      const close = async (): Promise<void> => {
        for (const cleanUp of gathering.cleanUps.splice(0).reverse()) await cleanUp();
      };
      try {
        for (const location of new Set(paths.map((path) => resolve(path)))) {
          await gather({ name: basename(location), location, chosen: true }, gathering);
        }
      } catch (error) {
        await close();
        throw error;
      }
      return { files: gathering.files, passedOver: gathering.passedOver, close };
    },
  };
}

async function gather(item: OnDisk, into: Gathering): Promise<void> {
  into.signal?.throwIfAborted();
  checkFileCount(into.files.length + into.passedOver.length);
  try {
    const facts = await stat(item.location);
    if (facts.isDirectory()) await gatherFolder(item, into);
    else if (facts.isFile()) await gatherFile(item, facts, into);
    else throw new ReverieError('unreadable-file', `${item.name} is not a file or a folder. Save it as a file first.`);
  } catch (error) {
    const failure =
      systemCode(error) === 'ENOENT'
        ? new ReverieError('not-found', `There is no file or folder at ${item.location}. Check the path.`)
        : unreadable(item.name, error);
    if (item.chosen || !hasCode(failure, 'unreadable-file', 'not-found')) throw failure;
    into.passedOver.push({ name: item.name, reason: 'a file that cannot be read' });
  }
}

async function gatherFolder(folder: OnDisk, into: Gathering): Promise<void> {
  const entries = await readdir(folder.location, { withFileTypes: true });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    if (isIgnored(entry.name)) continue;
    const name = `${folder.name}/${entry.name}`;
    // A link could lead out of the folder that the user chose, or round in a circle.
    if (entry.isSymbolicLink()) into.passedOver.push({ name, reason: 'a symbolic link' });
    else if (isTemplates(entry.name)) into.passedOver.push({ name, reason: TEMPLATES });
    else if (!entry.isDirectory() && !isWorthOpening(entry.name)) into.passedOver.push({ name, reason: NOT_TEXT });
    else await gather({ name, location: join(folder.location, entry.name), chosen: false }, into);
  }
}

async function gatherFile({ name, location, chosen }: OnDisk, facts: Stats, into: Gathering): Promise<void> {
  const path = location.replaceAll(sep, '/');
  if (isZip(await buffer(createReadStream(location, { end: 3 })))) {
    const archive = { name, path, onDisk: location, depth: 1, spend: unpackingAllowance(name, facts.size) };
    if ((await gatherZip(archive, into)) === 'archive') return;
  }
  const source: ByteSource = {
    name,
    bytes: facts.size,
    open: () =>
      Promise.resolve(createReadStream(location, { highWaterMark: Math.min(CHUNK_BYTES, facts.size + SPARE_BYTES) })),
  };
  const modifiedAt = Math.round(facts.mtimeMs);
  into.files.push({ name, path, chosen, bytes: facts.size, modifiedAt, ...readersOf(source, into.encoding) });
}
