import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ReceiptTray } from '../../engine/ports/client-files.ts';
import { systemCode } from '../system/index.ts';
import { namesIn, PRIVATE } from './files.ts';

export function openReceiptTray(scratchFolder: string): ReceiptTray {
  const folder = join(dirname(scratchFolder), 'receipts');
  const fileOf = (id: string): string => join(folder, `${id}.json`);
  return {
    leave(visit) {
      const file = fileOf(`${Date.now()}-${process.hrtime.bigint()}-${process.pid}`);
      mkdirSync(folder, { recursive: true, mode: PRIVATE.folder });
      // Not flushed: a prompt is waiting.
      writeFileSync(`${file}.part`, JSON.stringify(visit), { mode: PRIVATE.file });
      renameSync(`${file}.part`, file);
    },
    waiting: () =>
      namesIn(folder)
        .flatMap((name) => /^([\d-]+)\.json$/.exec(name)?.[1] ?? [])
        .sort()
        .flatMap((id) => {
          try {
            return { id, visit: JSON.parse(readFileSync(fileOf(id), 'utf8')) as unknown };
          } catch (error) {
            // Another engine has just filed it.
            if (systemCode(error) === 'ENOENT') return [];
            if (error instanceof SyntaxError) return { id, visit: null };
            throw error;
          }
        }),
    remove: (id) => rmSync(fileOf(id), { force: true }),
  };
}
