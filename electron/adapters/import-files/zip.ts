import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import yauzl from 'yauzl';
import type { ImportListing } from '../../engine/ports/import-files.ts';
import { readersOf, unreadable, type ByteSource } from './bytes.ts';
import { checkFileCount, checkNesting } from './limits.ts';
import { NOT_TEXT, TEMPLATES, isArchive, isIgnored, isTemplates, isWorthOpening } from './selection.ts';

/** A listing while it is being made. */
export interface Gathering extends Omit<ImportListing, 'close'> {
  cleanUps: (() => Promise<void> | void)[];
  signal: AbortSignal | undefined;
  encoding: string | undefined;
}

interface Archive {
  name: string;
  path: string;
  /** Where its bytes are: for a nested archive, a scratch copy. */
  onDisk: string;
  depth: number;
  spend: (bytes: number) => void;
}

/** A Word document is a zip too, but is one file to its reader, so nothing in it is gathered. */
export async function gatherZip(archive: Archive, into: Gathering): Promise<'archive' | 'document'> {
  checkNesting(archive.name, archive.depth);
  try {
    const zip = await yauzl.openPromise(archive.onDisk, { autoClose: false });
    into.cleanUps.push(() => {
      zip.close();
    });
    checkFileCount(into.files.length + into.passedOver.length + zip.entryCount);
    const entries = (await Array.fromAsync(zip.eachEntry())).filter(
      ({ fileName }) => !fileName.endsWith('/') && !fileName.split('/').some(isIgnored),
    );
    if (entries.some(({ fileName }) => fileName === 'word/document.xml')) {
      zip.close();
      return 'document';
    }
    // As in a folder: the days of a Slack channel must come in order.
    entries.sort((a, b) => (a.fileName < b.fileName ? -1 : 1));
    // yauzl holds each entry to the size that it declares, so a bomb is known before anything is unpacked.
    for (const entry of entries)
      if (isWorthOpening(posix.basename(entry.fileName))) archive.spend(entry.uncompressedSize);
    for (const entry of entries) await gatherEntry(archive, zip, entry, into);
    return 'archive';
  } catch (error) {
    throw unreadable(archive.name, error, 'Download it again, or unpack it and import the folder.');
  }
}

async function gatherEntry(archive: Archive, zip: yauzl.ZipFile, entry: yauzl.Entry, into: Gathering): Promise<void> {
  into.signal?.throwIfAborted();
  const name = `${archive.name}/${entry.fileName}`;
  const path = `${archive.path}/${entry.fileName}`;
  const source: ByteSource = { name, bytes: entry.uncompressedSize, open: () => zip.openReadStreamPromise(entry) };
  if (!isWorthOpening(posix.basename(entry.fileName))) {
    into.passedOver.push({ name, reason: NOT_TEXT });
  } else if (entry.fileName.split('/').some(isTemplates)) {
    into.passedOver.push({ name, reason: TEMPLATES });
  } else if (entry.isEncrypted()) {
    into.passedOver.push({ name, reason: 'a file protected by a password' });
  } else if (isArchive(entry.fileName)) {
    const onDisk = await scratchCopy(source, into);
    const kind = await gatherZip({ name, path, onDisk, depth: archive.depth + 1, spend: archive.spend }, into);
    if (kind === 'document') into.passedOver.push({ name, reason: NOT_TEXT });
  } else {
    const modifiedAt = entry.getLastModDate().getTime();
    into.files.push({
      name,
      path,
      chosen: false,
      bytes: source.bytes,
      modifiedAt,
      ...readersOf(source, into.encoding),
    });
  }
}

/** A zip is read from its end, so a nested one cannot be streamed. */
async function scratchCopy(source: ByteSource, into: Gathering): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'reverie-import-'));
  into.cleanUps.push(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
  const copy = join(folder, 'nested.zip');
  await pipeline(await source.open(), createWriteStream(copy), { signal: into.signal });
  return copy;
}
