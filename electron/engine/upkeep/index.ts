import type { upkeepMethods } from '#shared/api/upkeep.ts';
import { HOUR } from '#shared/time.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { checkUp } from './checks.ts';
import { writeBackup, writeExport } from './copies.ts';
import { BACKUP_JOB, backUpDaily, newestBackup, startBackupIfDue } from './daily.ts';
import { restore } from './restore.ts';
import { contentsOf, isEmpty } from './tables.ts';

export { checkBackups, checkFolder, wayOutOfDamage } from './checks.ts';
export { restoreOverDamaged } from './restore.ts';

/** A store that was deleted, or cut to nothing, opens as a new one. That must not pass in silence. */
function tellIfLost(ctx: Context): void {
  const backup = newestBackup(ctx.dataFolder);
  if (!backup || !isEmpty(ctx.store.db)) return;
  const body = `If it was lost, put it back from Settings, or run: reverie restore "${backup.file}"`;
  // Once whoever opened the engine is listening.
  setImmediate(() => ctx.emit({ type: 'notice', title: 'The store is empty, but there are backups', body }));
}

export const upkeepFeature: Feature<typeof upkeepMethods> = {
  handlers: {
    'upkeep.backups': ({ dataFolder, store }) => ({
      storeFile: dataFolder.storeFile,
      contents: contentsOf(store.db),
      backups: dataFolder.backups(),
    }),
    'upkeep.backup': (ctx, destination, { signal }) => writeBackup(ctx, destination, signal),
    'upkeep.export': (ctx, destination, { signal }) => writeExport(ctx, destination, signal),
    'upkeep.restore': (ctx, source, { signal }) => restore(ctx, source, signal),
    'upkeep.check': async (ctx, { repair }, { signal }) => ({ checks: await checkUp(ctx, repair, signal) }),
  },
  jobs: { [BACKUP_JOB.job]: { run: backUpDaily } },
  chores: { backup: { everyMs: HOUR, run: startBackupIfDue } },
  open: tellIfLost,
};
