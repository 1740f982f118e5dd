import { DAY } from '#shared/time.ts';
import { finishCopy, isEmpty, leaveOutVectors, readMark, storeBytes, withCopy } from '../data/index.ts';
import type { Context, Outcome, Run, Task, Work } from '../kernel/index.ts';
import type { DataFolder, KeptCopy } from '../ports/data-folder.ts';
import { startJob } from '../threads/index.ts';
import { copyAndCheck, FORGETTINGS, isSoundCopy, keepBackup, withDraft } from './backups.ts';
import { deletionOf, LOST_AT } from './loss.ts';
import { type Allowance, bytesOf, pastTheirNumber, thinnedOut } from './retention.ts';

// The automatic backups: the daily one, and the packing and thinning of them all.

/** With the store itself, that makes three. */
const BACKUPS_PER_STORE = 2;

/**
 * Puts what `edit` makes of a backup in its place, if it says that it made something. Nothing is replaced, and the
 * answer is false, if another process has changed the backup meanwhile.
 */
export function rewriteBackup(
  ctx: Context,
  backup: KeptCopy,
  { packed, onStep, work }: { packed: boolean; onStep: () => void; work: Work },
  edit: (draft: string) => Promise<boolean>,
): Promise<boolean> {
  const { dataFolder } = ctx;
  const writtenAt = dataFolder.writtenAt(backup.file);
  function replace(draft: string): boolean {
    if (dataFolder.writtenAt(backup.file) !== writtenAt) return false;
    dataFolder.replaceBackup(backup, draft, packed);
    return true;
  }
  return withDraft(dataFolder, undefined, (draft) =>
    withDraft(dataFolder, undefined, async (packedDraft) => {
      if (!(await edit(draft))) return false;
      if (packed) await dataFolder.pack(draft, packedDraft, onStep);
      return work.alone(() => ctx.store.transaction(() => replace(packed ? packedDraft : draft)));
    }),
  );
}

/** Compresses it, without its vectors. One that is damaged is left as it is, for salvage. */
async function packBackup(ctx: Context, backup: KeptCopy, work: Work): Promise<void> {
  const onStep = (): void => work.progress('Packing the older backups');
  await rewriteBackup(ctx, backup, { packed: true, onStep, work }, async (draft) => {
    if (!(await ctx.dataFolder.unpack(backup.file, draft, onStep)) || !isSoundCopy(draft)) return false;
    withCopy(draft, 'write', (copy) => {
      leaveOutVectors(copy);
      finishCopy(copy);
    });
    return true;
  });
}

/** The backup that has this path, or had it before it was packed. */
export function backupAt(dataFolder: DataFolder, path: string): KeptCopy | undefined {
  return dataFolder.backups().find(({ file }) => file === path || file === `${path}.gz`);
}

export function allowanceOf(ctx: Context): Allowance {
  const bytes = BACKUPS_PER_STORE * storeBytes(ctx);
  return { dailies: ctx.settings.get().backupsKept, bytes, lostAt: readMark(ctx, LOST_AT) };
}

/** The newest stays as it is while there is room, so that it comes back with its vectors. Then daily ones give way. */
export async function tidyBackups(ctx: Context, work: Work): Promise<void> {
  const { dataFolder } = ctx;
  const allowance = allowanceOf(ctx);
  for (const { file } of pastTheirNumber(dataFolder.backups(), allowance)) dataFolder.remove(file);
  const plain = dataFolder.backups().filter(({ packed, reason }) => !packed && reason !== 'damaged');
  for (const backup of plain.toReversed()) {
    const backups = dataFolder.backups();
    if (backup.file !== backups[0]?.file || bytesOf(backups) > allowance.bytes) await packBackup(ctx, backup, work);
  }
  for (const { file } of thinnedOut(dataFolder.backups(), allowance)) dataFolder.remove(file);
}

/** Null if another process forgot something meanwhile. */
export async function makeDailyBackup(ctx: Context, work: Work): Promise<string | null> {
  const file = await withDraft(ctx.dataFolder, undefined, async (draft) => {
    const forgettings = readMark(ctx, FORGETTINGS);
    await copyAndCheck(ctx, draft, work);
    // Under the write lock, so that nothing can be forgotten between the look and the keeping.
    const keep = (): string | null =>
      readMark(ctx, FORGETTINGS) === forgettings ? keepBackup(ctx, draft, 'daily') : null;
    return work.alone(() => ctx.store.transaction(keep));
  });
  if (file === null) return null;
  await tidyBackups(ctx, work);
  return backupAt(ctx.dataFolder, file)?.file ?? file;
}

export const BACK_UP_DAILY: Task<null, string | null> = {
  name: 'daily-backup',
  run: (ctx, _, work) => makeDailyBackup(ctx, work),
};

export const BACKUP_JOB = { job: 'backup', title: 'Daily backup' };

/** An empty store is not backed up: if it was lost by accident, that would rotate away the only good copies. */
function isDue(ctx: Context): boolean {
  const { dataFolder, clock } = ctx;
  const fresh = dataFolder.backups().some(({ reason, at }) => reason === 'daily' && Math.abs(clock.now() - at) < DAY);
  return !fresh && !isEmpty(ctx);
}

/** Started rather than queued, so that one which has failed is tried again without the user asking. */
export function startBackupIfDue(ctx: Context): void {
  ctx.dataFolder.removeDrafts('abandoned');
  const body = deletionOf(ctx);
  if (body !== null) ctx.emit({ type: 'notice', title: 'The store has gone', body, desktop: true });
  if (isDue(ctx)) startJob(ctx, BACKUP_JOB);
}

export async function backUpDaily(ctx: Context, run: Run): Promise<Outcome> {
  return !isDue(ctx) || (await ctx.maintain(BACK_UP_DAILY, null, run.signal)) ? 'done' : { heldUntil: ctx.clock.now() };
}
