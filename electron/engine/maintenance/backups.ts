import type { BackupReason, Written } from '#shared/api/upkeep.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { DAY } from '#shared/time.ts';
import {
  contentsOf,
  copyAtOnce,
  copyInSteps,
  explainStoreError,
  exportLines,
  finishCopy,
  isEmpty,
  isSound,
  leaveOutVectors,
  mendIndexes,
  openDatabase,
  type Opening,
  readMark,
  type Store,
  storeBytes,
  withCopy,
  type WithStore,
} from '../data/index.ts';
import type { Context, Outcome, Run, Task, Work } from '../kernel/index.ts';
import type { DataFolder, KeptCopy } from '../ports/data-folder.ts';
import type { Ports } from '../ports/index.ts';
import { startJob } from '../threads/index.ts';
import { deletionOf, lossOf, LOST_AT } from './loss.ts';
import { type Allowance, bytesOf, pastTheirNumber, thinnedOut } from './retention.ts';

export type Keeping = Pick<Ports, 'dataFolder' | 'clock'>;

/** Counts the forgettings. A copy that was begun before one may hold what it removed. */
export const FORGETTINGS = 'forget:done';
/** With the store itself, that makes three. */
const BACKUPS_PER_STORE = 2;

interface Destination {
  file: string;
  overwrite: boolean;
}

/** The draft goes when the work ends, unless it has been published. */
export async function withDraft<Result>(
  dataFolder: DataFolder,
  destination: string | undefined,
  work: (draft: string) => Promise<Result>,
): Promise<Result> {
  const draft = dataFolder.draft(destination);
  try {
    return await work(draft);
  } catch (error) {
    throw explainStoreError(error, destination ?? dataFolder.storeFile);
  } finally {
    dataFolder.remove(draft);
  }
}

/** Whether a copy has no damage, even so much that it cannot be opened. */
export function isSoundCopy(file: string, look: (copy: WithStore) => boolean = isSound): boolean {
  try {
    return withCopy(file, 'write', look);
  } catch (error) {
    if (hasCode(explainStoreError(error, file), 'store-damaged', 'not-a-store', 'store-too-new')) return false;
    throw error;
  }
}

// Making one

function requireFree(ctx: Context, { file, overwrite }: Destination): void {
  const { dataFolder } = ctx;
  if (dataFolder.isStore(file))
    throw new ReverieError('invalid-input', `${file} is the store itself. Name another file.`);
  const loss = lossOf(ctx);
  if (loss !== null) throw new ReverieError('unavailable', `Nothing was written. ${loss}`);
  const writtenAt = dataFolder.writtenAt(file);
  if (writtenAt === null) return;
  if (!overwrite) throw new ReverieError('conflict', `${file} is there already. Name another file, or overwrite it.`);
  if (dataFolder.sizeOf(file) === 0) return;
  const risk = isEmpty(ctx)
    ? 'This store is empty'
    : writtenAt <= readMark(ctx, LOST_AT) && 'This store took the place of one that was lost';
  if (risk)
    throw new ReverieError(
      'unavailable',
      `${risk}, and ${file} may be the only copy of an earlier one, so it was left as it is. Name another file, or delete that one first.`,
    );
}

/** No copy is kept, and so none replaces another, unless a restore would accept it. */
async function copyAndCheck(ctx: Context, draft: string, work: Work): Promise<void> {
  await copyInSteps(ctx, draft, (share) => work.progress('Copying', share));
  work.progress('Checking the copy');
  if (!isSoundCopy(draft) && !isSoundCopy(draft, mendIndexes))
    throw new ReverieError(
      'store-damaged',
      `${ctx.dataFolder.storeFile} is damaged, so no copy was made, and the older ones were kept. Run "reverie doctor".`,
    );
  work.progress('Finishing the copy');
  withCopy(draft, 'write', finishCopy);
}

function keepBackup({ dataFolder, clock }: Keeping, draft: string, reason: BackupReason): string {
  const file = dataFolder.backupFile(reason, clock.now());
  dataFolder.publish(draft, file);
  return file;
}

/** In one step, for when nothing may happen to the store until it is done. It replaces no other. */
export function backUpNow(ctx: Keeping & WithStore, reason: BackupReason): string {
  const draft = ctx.dataFolder.draft();
  try {
    copyAtOnce(ctx, draft);
    return keepBackup(ctx, draft, reason);
  } finally {
    ctx.dataFolder.remove(draft);
  }
}

/** The user's own store, which is backed up before it is migrated. */
export function openStore(ports: Keeping, opening: Opening = {}): Store {
  const beforeMigration = (old: WithStore): void => void backUpNow({ ...ports, ...old }, 'before-migration');
  return openDatabase(ports.dataFolder.storeFile, { ...opening, beforeMigration });
}

function publish({ dataFolder }: Context, draft: string, file: string, work: Work): Pick<Written, 'file' | 'bytes'> {
  work.settle();
  dataFolder.publish(draft, file);
  return { file, bytes: dataFolder.sizeOf(file) ?? 0 };
}

export const BACK_UP: Task<Destination, Written> = {
  name: 'backup',
  title: 'Backing up',
  run(ctx, destination, work) {
    requireFree(ctx, destination);
    return withDraft(ctx.dataFolder, destination.file, async (draft) => {
      await copyAndCheck(ctx, draft, work);
      return { ...withCopy(draft, 'read', contentsOf), ...publish(ctx, draft, destination.file, work) };
    });
  },
};

/** From a copy, so that it is of one moment however long it takes. */
export const EXPORT: Task<Destination, Written> = {
  name: 'export',
  title: 'Exporting',
  run(ctx, destination, work) {
    requireFree(ctx, destination);
    return withDraft(ctx.dataFolder, destination.file, (draft) =>
      withDraft(ctx.dataFolder, undefined, async (copy) => {
        await copyAndCheck(ctx, copy, work);
        await ctx.dataFolder.writeLines(
          draft,
          exportLines(copy, () => work.progress('Writing')),
        );
        return { ...withCopy(copy, 'read', contentsOf), ...publish(ctx, draft, destination.file, work) };
      }),
    );
  },
};

// Keeping them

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
