import type { Backup, BackupReason, Written } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import { DAY } from '#shared/time.ts';
import {
  contentsOf,
  copyAtOnce,
  copyInSteps,
  damageIn,
  explainStoreError,
  exportLines,
  isEmpty,
  openDatabase,
  type Opening,
  readMark,
  type Store,
  withCopy,
  type WithStore,
} from '../data/index.ts';
import type { Context, Outcome, Run, Task, Work } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import type { Ports } from '../ports/index.ts';
import { startJob } from '../threads/index.ts';

export type Keeping = Pick<Ports, 'dataFolder' | 'clock' | 'settings'>;

/** Of each kind but the daily ones, whose number is a setting. */
const KEPT = 2;

/** Counts the forgettings. A copy that was begun before one may hold what it removed. */
export const FORGETTINGS = 'forget:done';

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

function requireFree({ dataFolder }: Context, { file, overwrite }: Destination): void {
  if (dataFolder.isStore(file))
    throw new ReverieError('invalid-input', `${file} is the store itself. Name another file.`);
  if (!overwrite && dataFolder.sizeOf(file) !== null)
    throw new ReverieError('conflict', `${file} is there already. Name another file, or overwrite it.`);
}

/** Makes a finished draft one of the backups, and only then lets the oldest of its kind go, unless it is spared. */
function keepBackup(
  { dataFolder, clock, settings }: Keeping,
  draft: string,
  reason: BackupReason,
  spared: readonly string[] = [],
): string {
  const file = dataFolder.backupFile(reason, clock.now());
  dataFolder.publish(draft, file);
  const earlier = dataFolder.backups().filter((backup) => backup.reason === reason && backup.file !== file);
  const kept = reason === 'daily' ? settings.get().backupsKept : KEPT;
  for (const backup of earlier.slice(kept - 1)) if (!spared.includes(backup.file)) dataFolder.remove(backup.file);
  return file;
}

/** In one step, for when nothing may happen to the store until it is done. */
export function backUpNow(ctx: Keeping & WithStore, reason: BackupReason, spared: readonly string[] = []): string {
  const draft = ctx.dataFolder.draft();
  try {
    copyAtOnce(ctx, draft);
    return keepBackup(ctx, draft, reason, spared);
  } finally {
    ctx.dataFolder.remove(draft);
  }
}

/** The user's own store, which is backed up before it is migrated. */
export function openStore(ports: Keeping, opening: Opening = {}): Store {
  const beforeMigration = (old: WithStore): void => void backUpNow({ ...ports, ...old }, 'before-migration');
  return openDatabase(ports.dataFolder.storeFile, { ...opening, beforeMigration });
}

function copyTo(ctx: Context, draft: string, work: Work): Promise<void> {
  return copyInSteps(ctx, draft, (share) => work.progress('Copying', share));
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
      await copyTo(ctx, draft, work);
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
        await copyTo(ctx, copy, work);
        await ctx.dataFolder.writeLines(
          draft,
          exportLines(copy, () => work.progress('Writing')),
        );
        return { ...withCopy(copy, 'read', contentsOf), ...publish(ctx, draft, destination.file, work) };
      }),
    );
  },
};

/** False if another process forgot something meanwhile. */
export const BACK_UP_DAILY: Task<null, boolean> = {
  name: 'daily-backup',
  run: (ctx, _, work) =>
    withDraft(ctx.dataFolder, undefined, async (draft) => {
      const forgettings = readMark(ctx, FORGETTINGS);
      await copyTo(ctx, draft, work);
      if (withCopy(draft, 'read', (copy) => damageIn(copy, 'quick')).length > 0)
        throw new ReverieError(
          'store-damaged',
          'The store is damaged, so the older backups were kept. Run "reverie doctor".',
        );
      // Under the write lock, so that nothing can be forgotten between the look and the keeping.
      const keep = (): boolean => readMark(ctx, FORGETTINGS) === forgettings && keepBackup(ctx, draft, 'daily') !== '';
      return work.alone(() => ctx.store.transaction(keep));
    }),
};

export const BACKUP_JOB = { job: 'backup', title: 'Daily backup' };

export function newestBackup(dataFolder: DataFolder): Backup | undefined {
  return dataFolder.backups().find(({ reason }) => reason !== 'damaged');
}

/** An empty store is not backed up: if it was lost by accident, that would rotate away the only good copies. */
function isDue(ctx: Context): boolean {
  const { dataFolder, clock } = ctx;
  const fresh = dataFolder.backups().some(({ reason, at }) => reason === 'daily' && Math.abs(clock.now() - at) < DAY);
  return !fresh && !isEmpty(ctx);
}

/** Started rather than queued, so that one which has failed is tried again without the user asking. */
export function startBackupIfDue(ctx: Context): void {
  ctx.dataFolder.removeDrafts('abandoned');
  if (isDue(ctx)) startJob(ctx, BACKUP_JOB);
}

export async function backUpDaily(ctx: Context, run: Run): Promise<Outcome> {
  return !isDue(ctx) || (await ctx.maintain(BACK_UP_DAILY, null, run.signal)) ? 'done' : { heldUntil: ctx.clock.now() };
}
