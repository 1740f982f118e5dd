import { basename } from 'node:path';
import { ReverieError, toFailure } from '#shared/errors.ts';
import {
  BOOKKEEPING,
  emptyLog,
  explainStoreError,
  newestSeq,
  nextCount,
  pathsBeingImported,
  readMark,
  rebuildWordIndex,
  vacuum,
  wordIndexKeepsDeleted,
  writeMark,
} from '../data/index.ts';
import type { Context, Task, Work } from '../kernel/index.ts';
import { startJob } from '../threads/index.ts';
import { backUpNow, FORGETTINGS } from './backups.ts';

const SCRUBBED = 'forget:scrubbed';
/** Followed by a backup's name. Its value is the last forgetting that spared it. */
const SPARED = 'forget:spared:';

function isSpared(ctx: Context, file: string): boolean {
  return readMark(ctx, SPARED + basename(file)) === readMark(ctx, FORGETTINGS);
}

/** In the transaction that deletes, so that a crash cannot leave the files unscrubbed for good. */
export function oweScrub(ctx: Context, sparedBackups: readonly string[] = []): void {
  const owedAlready = readMark(ctx, SCRUBBED) !== readMark(ctx, FORGETTINGS);
  const spared = sparedBackups.filter((file) => !owedAlready || isSpared(ctx, file));
  const forgetting = nextCount(ctx, FORGETTINGS);
  for (const file of spared) writeMark(ctx, SPARED + basename(file), forgetting);
}

/** The new one comes first, so that there is never a moment without any. */
function replaceBackups(ctx: Context): void {
  const { dataFolder } = ctx;
  dataFolder.removeDrafts('all');
  const files = dataFolder.backups().map(({ file }) => file);
  const spared = files.filter((file) => isSpared(ctx, file));
  const old = files.filter((file) => !spared.includes(file));
  const worthKeeping = old.length > 0 && newestSeq(ctx, BOOKKEEPING) > 0;
  const fresh = worthKeeping ? backUpNow(ctx, 'daily', spared) : null;
  for (const file of old) if (file !== fresh) dataFolder.remove(file);
}

async function scrub(ctx: Context, work: Work): Promise<void> {
  ctx.dataFolder.removeUploads(pathsBeingImported(ctx));
  work.progress('Wiping it from the disk');
  if (wordIndexKeepsDeleted(ctx)) await work.alone(() => rebuildWordIndex(ctx));
  await work.alone(() => vacuum(ctx));
  work.progress('Wiping it from the backups');
  replaceBackups(ctx);
  if (!(await work.alone(() => emptyLog(ctx))))
    throw new ReverieError('store-busy', `Another program is reading ${ctx.dataFolder.storeFile}. Close it.`);
}

/** Takes what has been deleted out of the bytes of every file, if that is still to do. */
export async function finishForgetting(ctx: Context, work: Work): Promise<void> {
  const forgettings = readMark(ctx, FORGETTINGS);
  if (readMark(ctx, SCRUBBED) === forgettings) return;
  try {
    await scrub(ctx, work);
  } catch (cause) {
    const { code, message } = toFailure(explainStoreError(cause, ctx.dataFolder.storeFile));
    const owed = 'It is forgotten, but not yet wiped from the disk; that will be tried again.';
    throw new ReverieError(code, `${owed} ${message}`, { cause });
  }
  await work.alone(() => writeMark(ctx, SCRUBBED, forgettings));
}

export const SCRUB: Task<null, void> = { name: 'scrub', run: (ctx, _, work) => finishForgetting(ctx, work) };

export const SCRUB_JOB = { job: 'scrub', title: 'Wiping what was forgotten' };

export function startScrubIfOwed(ctx: Context): void {
  if (readMark(ctx, SCRUBBED) !== readMark(ctx, FORGETTINGS)) startJob(ctx, SCRUB_JOB);
}
