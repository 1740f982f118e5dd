import { basename } from 'node:path';
import { ReverieError, toFailure } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import { backUpNow, explainStoreError, nextCount, readMark, vacuum, writeMark } from '../store/index.ts';

const FORGETTINGS = 'forget:done';
const SCRUBBED = 'forget:scrubbed';
/** Followed by a backup's name. Its value is the last forgetting that spared it. */
const SPARED = 'forget:spared:';

/** FTS5 finds each page by the start of its first word, and keeps that key when the word is deleted. */
const STALE_KEY = `
  SELECT 1 FROM term_index_idx AS page WHERE length(page.term) > 1 AND substr(page.term, 2) IS NOT (
    SELECT substr(CAST(word.term AS BLOB), 1, length(page.term) - 1) FROM term_count AS word
    WHERE word.term >= CAST(substr(page.term, 2) AS TEXT) LIMIT 1) LIMIT 1`;

export function forgettingsSoFar({ store }: Context): number {
  return readMark(store, FORGETTINGS);
}

function isSpared(ctx: Context, file: string): boolean {
  return readMark(ctx.store, SPARED + basename(file)) === forgettingsSoFar(ctx);
}

/** In the transaction that deletes, so that a crash cannot leave the files unscrubbed for good. */
export function oweScrub(ctx: Context, sparedBackups: readonly string[] = []): void {
  const { store } = ctx;
  const owedAlready = readMark(store, SCRUBBED) !== forgettingsSoFar(ctx);
  const spared = sparedBackups.filter((file) => !owedAlready || isSpared(ctx, file));
  const forgetting = nextCount(store, FORGETTINGS);
  for (const file of spared) writeMark(store, SPARED + basename(file), forgetting);
}

function emptyLog({ store, dataFolder }: Context): void {
  if (store.db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0)
    throw new ReverieError('store-busy', `Another program is reading ${dataFolder.storeFile}. Close it.`);
}

/** The new one comes first, so that there is never a moment without any. */
function replaceBackups(ctx: Context): void {
  const { dataFolder, store } = ctx;
  dataFolder.removeDrafts('all');
  const files = dataFolder.backups().map(({ file }) => file);
  const spared = files.filter((file) => isSpared(ctx, file));
  const old = files.filter((file) => !spared.includes(file));
  const worthKeeping = old.length > 0 && store.number('SELECT 1 FROM memory_block LIMIT 1') === 1;
  const fresh = worthKeeping ? backUpNow(ctx, store.db, 'daily', spared) : null;
  for (const file of old) if (file !== fresh) dataFolder.remove(file);
}

function scrub(ctx: Context): void {
  const { store, dataFolder } = ctx;
  dataFolder.removeUploads(
    store.column<string>(
      `SELECT path.value FROM import JOIN thread ON job = 'import' AND subjectId = import.id, json_each(paths) AS path
       WHERE state IN ('queued', 'running', 'suspended')`,
    ),
  );
  if (store.number(STALE_KEY) === 1) store.run(`INSERT INTO term_index (term_index) VALUES ('rebuild')`);
  vacuum(store.db);
  replaceBackups(ctx);
  emptyLog(ctx);
}

/** Takes what has been deleted out of the bytes of every file, if that is still to do. */
export function finishForgetting(ctx: Context): void {
  const forgettings = forgettingsSoFar(ctx);
  if (readMark(ctx.store, SCRUBBED) === forgettings) return;
  try {
    scrub(ctx);
  } catch (cause) {
    const { code, message } = toFailure(explainStoreError(cause, ctx.dataFolder.storeFile));
    const owed = 'It is forgotten, but not yet wiped from the disk; that will be tried again.';
    throw new ReverieError(code, `${owed} ${message}`, { cause });
  }
  writeMark(ctx.store, SCRUBBED, forgettings);
}
