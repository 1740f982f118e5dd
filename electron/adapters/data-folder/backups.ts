import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, type Transform } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { BACKUP_REASONS } from '#shared/api/upkeep.ts';
import type { DataFolder, KeptCopy } from '../../engine/ports/data-folder.ts';
import { systemCode } from '../system/index.ts';
import { explainWriteError, writing } from './errors.ts';
import * as files from './files.ts';
import { makeFolder } from './privacy.ts';

/** Such as `2026-05-15T09-00-00.000Z-daily.db`: a colon is not allowed on Windows. */
const BACKUP_NAME = /^((\d{4}-\d\d-\d\dT\d\d)-(\d\d)-(\d\d\.\d{3}Z)-([a-z-]+)\.db)(\.gz)?$/;
const DEBT_NAME = /^(.+\.db)\.[\w-]+\.owed$/;
const PACKED = '.gz';
const STEP_BYTES = 1024 * 1024;
/** Each forgetting packs backups again, so speed counts for more than the last few percent. */
const GZIP = { level: 3, chunkSize: STEP_BYTES };

async function pour(file: string, through: Transform, draft: string, onStep: (share: number) => void): Promise<void> {
  const source = createReadStream(file, { highWaterMark: STEP_BYTES });
  const size = files.sizeOf(file) ?? 1;
  async function* watched(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
    for await (const chunk of chunks) {
      onStep(source.bytesRead / size);
      yield chunk;
    }
  }
  try {
    await pipeline(source, watched, through, createWriteStream(draft, { mode: files.PRIVATE.file }));
  } catch (error) {
    throw explainWriteError(error, draft);
  }
}

async function unpack(file: string, draft: string, onStep: (share: number) => void): Promise<boolean> {
  try {
    await pour(file, files.kindOf(file) === 'packed' ? createGunzip() : new PassThrough(), draft, onStep);
  } catch (error) {
    if (systemCode(error)?.startsWith('Z_')) return false;
    throw error;
  }
  if (existsSync(`${file}-wal`)) await pour(`${file}-wal`, new PassThrough(), `${draft}-wal`, onStep);
  return true;
}

type Backups = Pick<DataFolder, 'backups' | 'backupFile' | 'replaceBackup' | 'pack' | 'unpack' | 'debts' | 'addDebt'>;

export function backupsIn(folder: string): Backups {
  function backups(): KeptCopy[] {
    const names = files.namesIn(folder);
    return names
      .flatMap((entry) => {
        const [, name = '', hour, minute, second, label, suffix] = BACKUP_NAME.exec(entry) ?? [];
        const reason = BACKUP_REASONS.find((known) => known === label);
        const file = join(folder, entry);
        const at = Date.parse([hour, minute, second].join(':'));
        return reason ? { file, name, packed: suffix === PACKED, reason, at, bytes: files.sizeOf(file) ?? 0 } : [];
      })
      .sort((a, b) => b.at - a.at);
  }

  return {
    backups,
    backupFile(reason, at) {
      makeFolder(folder);
      for (; ; at++) {
        const file = join(folder, `${new Date(at).toISOString().replaceAll(':', '-')}-${reason}.db`);
        if (!existsSync(file) && !existsSync(file + PACKED)) return file;
      }
    },
    replaceBackup({ file, name }, draft, packed) {
      // Under its old name first, so that a kill never leaves two. Its first bytes say whether it is packed.
      for (const suffix of files.SQLITE_SUFFIXES.slice(1)) files.remove(file + suffix);
      files.publish(draft, file);
      files.move(file, join(folder, packed ? name + PACKED : name));
    },
    pack: (file, draft, onStep) => pour(file, createGzip(GZIP), draft, onStep),
    unpack,
    debts: () =>
      files
        .namesIn(folder)
        .sort()
        .flatMap((entry) => {
          const [, backupName] = DEBT_NAME.exec(entry) ?? [];
          const file = join(folder, entry);
          return backupName ? { backupName, file, read: (): unknown => JSON.parse(readFileSync(file, 'utf8')) } : [];
        }),
    addDebt(backupName, debt) {
      const draft = writing(folder, () => files.createDraft(folder));
      writing(folder, () => writeFileSync(draft, JSON.stringify(debt)));
      files.publish(draft, join(folder, `${backupName}.${Date.now()}-${randomUUID()}.owed`));
    },
  };
}
