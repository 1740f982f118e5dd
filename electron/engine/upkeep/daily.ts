import type { Backup } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import { DAY } from '#shared/time.ts';
import { forgettingsSoFar } from '../forget/index.ts';
import type { Context, Outcome, Run } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { copyStore, keepBackup } from '../store/index.ts';
import { startJob } from '../threads/index.ts';
import { reading, withDraft } from './copies.ts';
import { damageIn, isEmpty } from './tables.ts';

export const BACKUP_JOB = { job: 'backup', title: 'Daily backup' };

export function newestBackup(dataFolder: DataFolder): Backup | undefined {
  return dataFolder.backups().find(({ reason }) => reason !== 'damaged');
}

/** An empty store is not backed up: if it was lost by accident, that would rotate away the only good copies. */
function isDue({ dataFolder, clock, store }: Context): boolean {
  const fresh = dataFolder.backups().some(({ reason, at }) => reason === 'daily' && Math.abs(clock.now() - at) < DAY);
  return !fresh && !isEmpty(store.db);
}

/** Started rather than queued, so that one which has failed is tried again without the user asking. */
export function startBackupIfDue(ctx: Context): void {
  ctx.dataFolder.removeDrafts('abandoned');
  if (isDue(ctx)) startJob(ctx, BACKUP_JOB);
}

export async function backUpDaily(ctx: Context, run: Run): Promise<Outcome> {
  if (!isDue(ctx)) return 'done';
  const forgettings = forgettingsSoFar(ctx);
  return withDraft(ctx.dataFolder, undefined, async (draft) => {
    await copyStore(ctx.store.db, draft, run.signal);
    if ((await reading(draft, (db) => damageIn(db, 'quick'))).length > 0)
      throw new ReverieError(
        'store-damaged',
        'The store is damaged, so the older backups were kept. Run "reverie doctor".',
      );
    // Under the write lock, so that nothing can be forgotten between the look and the keeping.
    return run.commit(() => {
      if (forgettingsSoFar(ctx) !== forgettings) return { heldUntil: ctx.clock.now() };
      keepBackup(ctx, draft, 'daily');
      return 'done';
    });
  });
}
