import type { BackupReason, Written } from '#shared/api/upkeep.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import {
  contentsOf,
  copyAtOnce,
  copyInSteps,
  explainStoreError,
  exportLines,
  finishCopy,
  isEmpty,
  isSound,
  mendIndexes,
  openDatabase,
  type Opening,
  readMark,
  type Store,
  withCopy,
  type WithStore,
} from '../data/index.ts';
import type { Context, Task, Work } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import type { Ports } from '../ports/index.ts';
import { lossOf, LOST_AT } from './loss.ts';

export type Keeping = Pick<Ports, 'dataFolder' | 'clock'>;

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

/** Whether a copy has no damage, even so much that it cannot be opened. */
export function isSoundCopy(file: string, look: (copy: WithStore) => boolean = isSound): boolean {
  try {
    return withCopy(file, 'write', look);
  } catch (error) {
    if (hasCode(explainStoreError(error, file), 'store-damaged', 'not-a-store', 'store-too-new')) return false;
    throw error;
  }
}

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
export async function copyAndCheck(ctx: Context, draft: string, work: Work): Promise<void> {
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

export function keepBackup({ dataFolder, clock }: Keeping, draft: string, reason: BackupReason): string {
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
