import type { upkeepMethods } from '#shared/api/upkeep.ts';
import { HOUR, MINUTE } from '#shared/time.ts';
import { contentsOf, storeBytes } from '../data/index.ts';
import type { Feature } from '../kernel/index.ts';
import { BACK_UP, EXPORT } from './backups.ts';
import { CHECK_UP } from './checks.ts';
import { allowanceOf, BACK_UP_DAILY, BACKUP_JOB, backUpDaily, startBackupIfDue } from './kept-backups.ts';
import { deletionOf, lossOf, noteUse, tellIfLost } from './loss.ts';
import { RESTORE } from './restore.ts';
import { bytesOf } from './retention.ts';
import { SCRUB, SCRUB_JOB, startScrubIfOwed } from './scrub.ts';
import { maintainerOf } from './tasks.ts';

export { openStore, withDraft } from './backups.ts';
export { checkBackups, checkFolder, wayOutOfDamage } from './checks.ts';
export { Removal, takeOut } from './removal.ts';
export { restoreOverDamaged } from './restore.ts';
export { contextOver, type Debt, finishForgetting, openUp, oweScrub, SCRUB, startScrubIfOwed } from './scrub.ts';
export { maintainerOf } from './tasks.ts';

export const maintenanceFeature: Feature<typeof upkeepMethods> = {
  handlers: {
    'upkeep.backups'(ctx) {
      const backups = ctx.dataFolder.backups().map(({ file, reason, at, bytes }) => ({ file, reason, at, bytes }));
      const size = { storeBytes: storeBytes(ctx), backupBytes: bytesOf(backups), roomBytes: allowanceOf(ctx).bytes };
      return {
        storeFile: ctx.dataFolder.storeFile,
        contents: contentsOf(ctx),
        backups,
        size,
        loss: deletionOf(ctx) ?? lossOf(ctx),
      };
    },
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
  close: (ctx) => Promise.resolve(ctx).then(noteUse),
};
