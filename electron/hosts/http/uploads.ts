import { createWriteStream, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ReverieError } from '#shared/errors.ts';
import { systemCode } from '../../adapters/system/index.ts';

export interface Uploads {
  /** Resolves to the path of the copy, which keeps the file's name, since an import may go by it. */
  save(name: string, content: Readable): Promise<string>;
  close(): void;
}

/** A copy must not outlast its use for long: forgetting does not reach it. */
const KEEP_FOR_MS = 60 * 60 * 1000;
const SWEEP_EVERY_MS = 5 * 60 * 1000;
const MAX_NAME_CHARS = 60;

export function openUploads(folder: string): Uploads {
  const own = new Set<string>();

  /** Also takes what a killed server left. */
  function sweep(): void {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder)) {
      const made = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs;
      if (made !== undefined && Date.now() - made > KEEP_FOR_MS) remove(join(folder, name));
    }
  }

  function remove(upload: string): void {
    rmSync(upload, { recursive: true, force: true });
    own.delete(upload);
  }

  sweep();
  const timer = setInterval(sweep, SWEEP_EVERY_MS).unref();

  return {
    async save(name, content) {
      sweep();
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
    close() {
      clearInterval(timer);
      own.forEach(remove);
    },
  };
}

/** One step of a path on any system. A long name keeps its end, where the extension is. */
function safeName(name: string): string {
  const safe = Array.from(name.replace(/[\p{Cc}/\\:*?"<>|]/gu, '_'))
    .slice(-MAX_NAME_CHARS)
    .join('');
  return /^\.*$/.test(safe) ? 'upload' : safe;
}
