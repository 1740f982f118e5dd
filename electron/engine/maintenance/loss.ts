import { hasCode } from '#shared/errors.ts';
import { isEmpty, lastSeqGiven, readMark, type WithStore, writeMark } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { DataFolder, KeptCopy } from '../ports/data-folder.ts';

/** When this store took the place of one that had gone. Copies from before then are of the lost one. */
export const LOST_AT = 'store:lost';
/** The user restored an empty copy, so this store is empty on purpose. */
export const RESTORED_EMPTY = 'store:restored-empty';

export function newestBackup(dataFolder: DataFolder): KeptCopy | undefined {
  return dataFolder.backups().find(({ reason }) => reason !== 'damaged');
}

export function restoreCommand(dataFolder: DataFolder): string {
  const backup = newestBackup(dataFolder);
  return backup ? `reverie restore "${backup.file}"` : 'reverie restore FILE, with a backup or an export';
}

/** A store that was emptied by forgetting has been used. */
function isUnused(ctx: WithStore): boolean {
  return isEmpty(ctx) && lastSeqGiven(ctx, 'memory_block') + readMark(ctx, RESTORED_EMPTY) === 0;
}

/** A store that was deleted, or cut to nothing, opens as a new one. This says so, until something is stored in it. */
export function lossOf(ctx: Context): string | null {
  const { dataFolder } = ctx;
  if (!isUnused(ctx)) return null;
  if (!newestBackup(dataFolder) && !dataFolder.wasInUse()) return null;
  return `${dataFolder.storeFile} is empty, though a store was in use here: it was deleted, or cut to nothing. Unless you meant to start afresh, put it back from Settings, or run: ${restoreCommand(dataFolder)}`;
}

/** An open store outlives its file, but only until it is closed. So a backup of it is still the way out. */
export function deletionOf({ dataFolder }: Context): string | null {
  if (dataFolder.sizeOf(dataFolder.storeFile) !== null) return null;
  return `${dataFolder.storeFile} was deleted or moved while Reverie had it open. Back up now, before you quit; then restore that copy.`;
}

export function noteUse(ctx: Context): void {
  try {
    if (!ctx.dataFolder.wasInUse() && !isUnused(ctx)) ctx.dataFolder.noteInUse();
  } catch (error) {
    // The store can still be read, and the note is tried again at the next start.
    if (!hasCode(error, 'read-only', 'disk-full')) throw error;
    ctx.log('use-not-noted', { code: error.code });
  }
}

export function tellIfLost(ctx: Context): void {
  const body = lossOf(ctx);
  if (body === null) {
    noteUse(ctx);
    return;
  }
  if (readMark(ctx, LOST_AT) === 0) writeMark(ctx, LOST_AT, ctx.clock.now());
  const title = newestBackup(ctx.dataFolder) ? 'The store is empty, but there are backups' : 'The store has gone';
  // Once whoever opened the engine is listening.
  setImmediate(() => ctx.emit({ type: 'notice', title, body }));
}
