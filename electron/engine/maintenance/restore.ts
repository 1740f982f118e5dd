import type { Contents, Restored } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import {
  contentsOf,
  copyBackup,
  damageIn,
  explainStoreError,
  hasBrokenReferences,
  isEmpty,
  isInUse,
  loadExport,
  openDatabase,
  releaseEveryThread,
  replaceWith,
  type Store,
} from '../data/index.ts';
import type { Task } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { backUpNow, type Keeping, withDraft } from './backups.ts';

function damagedSource(file: string, cause?: unknown): ReverieError {
  return new ReverieError('unreadable-file', `${file} is damaged, so nothing was restored. Use another copy.`, {
    cause,
  });
}

/** Turns a backup or an export into a sound store of today's format, without touching the real one. */
async function stage(dataFolder: DataFolder, file: string, draft: string, onStep: () => void): Promise<Contents> {
  if (dataFolder.isStore(file))
    throw new ReverieError('invalid-input', `${file} is the store itself. Name a backup or an export.`);
  let store: Store | undefined;
  try {
    if (dataFolder.isDatabase(file)) await copyBackup(file, draft);
    else await loadExport(file, dataFolder.readLines(file), draft, onStep);
    // Forgetting clears drafts away, and one that is gone would open as an empty store.
    if (dataFolder.sizeOf(draft) === null)
      throw new ReverieError('cancelled', 'Something was forgotten meanwhile, so nothing was restored. Try again.');
    store = openDatabase(draft);
    const copy = { store };
    if (damageIn(copy, 'integrity').length > 0 || hasBrokenReferences(copy)) throw damagedSource(file);
    releaseEveryThread(copy);
    return contentsOf(copy);
  } catch (error) {
    const explained = explainStoreError(error, file);
    throw explained instanceof ReverieError && explained.code === 'store-damaged'
      ? damagedSource(file, error)
      : explained;
  } finally {
    store?.close();
  }
}

/** For a store that no engine can use. It is set aside among the backups, not deleted. */
export function restoreOverDamaged({ dataFolder, clock }: Omit<Keeping, 'settings'>, file: string): Promise<Restored> {
  return withDraft(dataFolder, undefined, async (draft) => {
    const contents = await stage(dataFolder, file, draft, () => undefined);
    // A process that still had the file open would go on writing to the one that was set aside.
    if (isInUse(dataFolder.storeFile))
      throw new ReverieError(
        'store-busy',
        `${dataFolder.storeFile} is in use. Quit Reverie and the programs connected to it, then try again.`,
      );
    const previous = dataFolder.backupFile('damaged', clock.now());
    dataFolder.move(dataFolder.storeFile, previous);
    dataFolder.publish(draft, dataFolder.storeFile);
    return { ...contents, previous };
  });
}

export const RESTORE: Task<{ file: string; replace: boolean }, Restored> = {
  name: 'restore',
  title: 'Restoring',
  run: (ctx, { file, replace }, work) =>
    withDraft(ctx.dataFolder, undefined, async (draft) => {
      work.progress('Reading the copy');
      const contents = await stage(ctx.dataFolder, file, draft, () => work.progress('Reading the copy'));
      work.progress('Checking this store');
      if (damageIn(ctx, 'integrity').length > 0)
        throw new ReverieError(
          'store-damaged',
          `${ctx.dataFolder.storeFile} is damaged. Quit Reverie, then run "reverie restore".`,
        );
      // Both at once, so that no message can arrive after the copy and before the swap.
      return work.alone(() => {
        if (!replace && !isEmpty(ctx))
          throw new ReverieError('conflict', 'This store is not empty. Restoring replaces all that it holds.');
        work.progress('Keeping a copy of this store');
        const previous = isEmpty(ctx) ? null : backUpNow(ctx, 'before-restore');
        work.progress('Replacing it');
        replaceWith(ctx, draft, () => work.settle());
        ctx.log('restored', { ...contents });
        return { ...contents, previous };
      });
    }),
};
