import type { upkeepMethods } from '#shared/api/upkeep.ts';
import { HOUR, MINUTE } from '#shared/time.ts';
import { contentsOf, isEmpty } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { BACK_UP, BACK_UP_DAILY, BACKUP_JOB, backUpDaily, EXPORT, newestBackup, startBackupIfDue } from './backups.ts';
import { CHECK_UP } from './checks.ts';
import { RESTORE } from './restore.ts';
import { SCRUB, SCRUB_JOB, startScrubIfOwed } from './scrub.ts';
import { maintainerOf } from './tasks.ts';

export { openStore } from './backups.ts';
export { checkBackups, checkFolder, wayOutOfDamage } from './checks.ts';
export { restoreOverDamaged } from './restore.ts';
export { finishForgetting, oweScrub } from './scrub.ts';
export { maintainerOf } from './tasks.ts';

/** A store that was deleted, or cut to nothing, opens as a new one. That must not pass in silence. */
function tellIfLost(ctx: Context): void {
  const backup = newestBackup(ctx.dataFolder);
  if (!backup || !isEmpty(ctx)) return;
  const body = `If it was lost, put it back from Settings, or run: reverie restore "${backup.file}"`;
  // Once whoever opened the engine is listening.
  setImmediate(() => ctx.emit({ type: 'notice', title: 'The store is empty, but there are backups', body }));
}

export const maintenanceFeature: Feature<typeof upkeepMethods> = {
  handlers: {
    'upkeep.backups': (ctx) => ({
      storeFile: ctx.dataFolder.storeFile,
      contents: contentsOf(ctx),
      backups: ctx.dataFolder.backups(),
    }),
    'upkeep.backup': (ctx, destination, { signal }) => ctx.maintain(BACK_UP, destination, signal),
    'upkeep.export': (ctx, destination, { signal }) => ctx.maintain(EXPORT, destination, signal),
    'upkeep.restore': (ctx, source, { signal }) => ctx.maintain(RESTORE, source, signal),
    'upkeep.check': (ctx, request, { signal }) => ctx.maintain(CHECK_UP, request, signal),
    'upkeep.running': (ctx) => maintainerOf(ctx).running(),
    'upkeep.cancel'(ctx, { id }) {
      maintainerOf(ctx).cancel(id);
      return null;
    },
  },
  tasks: [BACK_UP, BACK_UP_DAILY, EXPORT, RESTORE, CHECK_UP, SCRUB],
  jobs: {
    [BACKUP_JOB.job]: { run: backUpDaily },
    [SCRUB_JOB.job]: { run: (ctx, run) => ctx.maintain(SCRUB, null, run.signal).then(() => 'done') },
  },
  chores: { backup: { everyMs: HOUR, run: startBackupIfDue }, scrub: { everyMs: 10 * MINUTE, run: startScrubIfOwed } },
  open: tellIfLost,
};
