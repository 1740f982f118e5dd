import { createWriteStream, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ReverieError } from '#shared/errors.ts';
import { DEVICE_NAME } from '#shared/file-names.ts';
import { systemCode } from '../../adapters/system/index.ts';

export interface Uploads {
  /** Resolves to the path of the copy, which keeps the file's name, since an import may go by it. */
  save(name: string, content: Readable): Promise<string>;
  close(): Promise<void>;
}

/** A copy must not outlast its use for long: forgetting does not reach it. */
const KEEP_FOR_MS = 60 * 60 * 1000;
const SWEEP_EVERY_MS = 5 * 60 * 1000;
const MAX_NAME_CHARS = 60;

/** `needed` gives the files of unfinished imports, which stay so that those can resume; null if that cannot be told. */
export function openUploads(folder: string, needed: () => Promise<string[] | null>): Uploads {
  const own = new Set<string>();

  /** Also takes what a killed server left. */
  async function sweep(also: readonly string[] = []): Promise<void> {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const isOld = (upload: string): boolean =>
      Date.now() - (statSync(upload, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) > KEEP_FOR_MS;
    const spent = [
      ...also,
      ...readdirSync(folder)
        .map((name) => join(folder, name))
        .filter(isOld),
    ];
    const files = spent.length > 0 ? await needed() : null;
    if (files === null) return;
    for (const upload of spent) if (!files.some((file) => dirname(file) === upload)) remove(upload);
  }

  function remove(upload: string): void {
    rmSync(upload, { recursive: true, force: true });
    own.delete(upload);
  }

  const opened = sweep();
  const timer = setInterval(() => void sweep(), SWEEP_EVERY_MS).unref();

  return {
    async save(name, content) {
      await sweep();
      const upload = await mkdtemp(join(folder, 'upload-'));
      own.add(upload);
      const file = join(upload, safeName(name));
      try {
        await pipeline(content, createWriteStream(file, { mode: 0o600 }));
        return file;
      } catch (cause) {
        remove(upload);
        if (!['ENOSPC', 'EDQUOT'].includes(systemCode(cause) ?? '')) throw cause;
        throw new ReverieError('disk-full', `There is no room for ${name}. Free some space and try again.`, { cause });
      }
    },
    async close() {
      clearInterval(timer);
      await opened;
      await sweep([...own]);
    },
  };
}

/** One step of a path on any system. A long name keeps its end, where the extension is. */
function safeName(name: string): string {
  const safe = Array.from(name.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_'))
    .slice(-MAX_NAME_CHARS)
    .join('');
  return /^\.*$/.test(safe) ? 'upload' : safe.replace(DEVICE_NAME, '$&_');
}
