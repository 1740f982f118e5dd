import type { Contents, Restored } from '#shared/api/upkeep.ts';
import { hasCode, ReverieError, toFailure } from '#shared/errors.ts';
import {
  contentsOf,
  copyBackup,
  damageIn,
  doubtUnfinishedCalls,
  dropEveryTurn,
  erase,
  explainStoreError,
  finishCopy,
  isEmpty,
  isInUse,
  isSound,
  loadExport,
  openDatabase,
  releaseEveryThread,
  replaceWith,
  type Store,
  writeMark,
} from '../data/index.ts';
import type { Task } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { backUpNow, type Keeping, withDraft } from './backups.ts';
import { backupAt, tidyBackups } from './kept-backups.ts';
import { RESTORED_EMPTY } from './loss.ts';
import { debtsOf, finishForgetting, unpaid } from './scrub.ts';

function damagedSource(file: string, cause?: unknown): ReverieError {
  return new ReverieError('unreadable-file', `${file} is damaged, so nothing was restored. Use another copy.`, {
    cause,
  });
}

async function readInto(dataFolder: DataFolder, file: string, draft: string, onStep: () => void): Promise<void> {
  const kind = dataFolder.kindOf(file);
  if (kind === 'database') return copyBackup(file, draft);
  if (kind !== 'packed') return loadExport(file, dataFolder.readLines(file), draft, onStep);
  return withDraft(dataFolder, undefined, async (plain) => {
    if (!(await dataFolder.unpack(file, plain, onStep))) throw damagedSource(file);
    if (dataFolder.kindOf(plain) === 'database') await copyBackup(plain, draft);
    else await loadExport(file, dataFolder.readLines(plain), draft, onStep);
  });
}

/** Turns a backup or an export into a sound store of today's format, without touching the real one. */
async function stage(dataFolder: DataFolder, given: string, draft: string, onStep: () => void): Promise<Contents> {
  const backup = backupAt(dataFolder, given);
  const file = backup?.file ?? given;
  if (dataFolder.isStore(file))
    throw new ReverieError('invalid-input', `${file} is the store itself. Name a backup or an export.`);
  let store: Store | undefined;
  try {
    await readInto(dataFolder, file, draft, onStep);
    // Forgetting clears drafts away, and one that is gone would open as an empty store.
    if (dataFolder.sizeOf(draft) === null)
      throw new ReverieError('cancelled', 'Something was forgotten meanwhile, so nothing was restored. Try again.');
    store = openDatabase(draft);
    const copy = { store };
    if (!isSound(copy)) throw damagedSource(file);
    // With the store damaged, no engine could finish the scrub. Episodes cannot be rewritten here, so they go.
    const owed = unpaid(copy, backup ? debtsOf(dataFolder, backup) : []);
    for (const removal of owed)
      store.transaction(() => erase(copy, { ...removal, blockIds: [...removal.blockIds, ...removal.episodeIds] }));
    if (owed.length > 0) {
      dropEveryTurn(copy);
      finishCopy(copy);
    }
    if (isEmpty(copy)) writeMark(copy, RESTORED_EMPTY, 1);
    releaseEveryThread(copy);
    doubtUnfinishedCalls(copy);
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
export function restoreOverDamaged({ dataFolder, clock }: Keeping, file: string): Promise<Restored> {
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
  async run(ctx, { file, replace }, work) {
    // What is owed is written in this store, which is about to go.
    await finishForgetting(ctx, work).catch((error: unknown) => {
      // Damage is told of below, with its way out.
      if (!hasCode(error, 'store-damaged')) throw error;
    });
    const restored = await withDraft(ctx.dataFolder, undefined, async (draft) => {
      work.progress('Reading the copy');
      const contents = await stage(ctx.dataFolder, file, draft, () => work.progress('Reading the copy'));
      work.progress('Checking this store');
      if (damageIn(ctx).length > 0)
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
    });
    // The restore has happened, and the next daily backup tidies again.
    await tidyBackups(ctx, work).catch((error: unknown) => ctx.log('tidy-failed', { code: toFailure(error).code }));
    return { ...restored, previous: restored.previous && (backupAt(ctx.dataFolder, restored.previous)?.file ?? null) };
  },
};
