import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';

/** The hub tags a large file with its SHA-256, and a small one with its git blob id. */
export interface Checksum {
  kind: 'sha256' | 'git-blob';
  hex: string;
}

export function parseChecksum(etag: string | null | undefined): Checksum | undefined {
  const hex = etag?.replace(/^W\/|"/g, '').toLowerCase() ?? '';
  if (/^[0-9a-f]{64}$/.test(hex)) return { kind: 'sha256', hex };
  if (/^[0-9a-f]{40}$/.test(hex)) return { kind: 'git-blob', hex };
  return undefined;
}

export async function checksumOf(path: string, kind: Checksum['kind'], signal?: AbortSignal): Promise<string> {
  const hash =
    kind === 'sha256' ? createHash('sha256') : createHash('sha1').update(`blob ${(await stat(path)).size}\0`);
  await pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), hash, { signal });
  return hash.digest('hex');
}

const sealOf = (path: string): string => `${path}.sha256`;

/** Records beside `path` the checksum of the file that is about to be moved there, so that later damage shows. */
export async function writeSeal(path: string, incoming: string, signal?: AbortSignal): Promise<void> {
  await writeFileAtomic(sealOf(path), `${await checksumOf(incoming, 'sha256', signal)}\n`);
}

/** A file that the user put there has no seal, and is taken as it is. */
export async function isSealBroken(path: string, signal?: AbortSignal): Promise<boolean> {
  if (!existsSync(sealOf(path))) return false;
  return (await readFile(sealOf(path), 'utf8')).trim() !== (await checksumOf(path, 'sha256', signal));
}

/** A cheap hint that `isSealBroken`, which reads gigabytes, is worth asking. */
export function changedSinceSealed(path: string): boolean {
  return existsSync(sealOf(path)) && statSync(path).mtimeMs > statSync(sealOf(path)).mtimeMs;
}
