import type { Check } from '#shared/api/upkeep.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import { DAY, isoDay } from '#shared/time.ts';
import { finishForgetting } from '../forget/index.ts';
import type { Context } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { checkIndexes, rebuildIndexes } from '../recall/index.ts';
import { backUpNow, explainStoreError, type Keeping } from '../store/index.ts';
import { reading } from './copies.ts';
import { newestBackup } from './daily.ts';
import { contentsOf, damageIn, hasBrokenReferences, isEmpty } from './tables.ts';

type Finding = Omit<Check, 'name'>;

const LOW_SPACE_BYTES = 100 * 1024 * 1024;
const STALE_BACKUP_MS = 2 * DAY;
/** SQLite checks the word index too, but that can be rebuilt, so it is not the store's damage. */
const ABOUT_WORD_INDEX = /fts5|term_index/i;

async function attempt(name: Check['name'], file: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, state: 'failed', detail: toFailure(explainStoreError(error, file)).message };
  }
}

export function checkFolder(dataFolder: DataFolder, repair: boolean): Promise<Check> {
  return attempt('folder', dataFolder.storeFile, () => {
    dataFolder.remove(dataFolder.draft(dataFolder.storeFile));
    const exposed = dataFolder.exposed();
    if (repair) dataFolder.makePrivate();
    const still = dataFolder.exposed();
    const free = dataFolder.freeBytes();
    // Forgetting and backing up each write the whole store again.
    if (free < LOW_SPACE_BYTES + 2 * (dataFolder.sizeOf(dataFolder.storeFile) ?? 0))
      return { state: 'warning', detail: `Its disk has only ${Math.round(free / 1e6)} MB free. Free some space.` };
    if (still.length > 0)
      return { state: 'warning', detail: `Other users can open ${still.join(', ')}. Use chmod go= on it.` };
    if (exposed.length > 0)
      return { state: 'repaired', detail: `Other users could open ${exposed.join(', ')}; now they cannot.` };
    return { state: 'ok', detail: 'It can be written, has room, and is yours alone.' };
  });
}

/** What to say of a store that cannot be used. */
export function wayOutOfDamage(dataFolder: DataFolder): string {
  const backup = newestBackup(dataFolder);
  const command = backup ? `reverie restore "${backup.file}"` : 'reverie restore FILE, with a backup or an export';
  return `${dataFolder.storeFile} is damaged, and was left as it is. To set it aside and go back to a copy, run: ${command}`;
}

function storeDamage({ store, dataFolder }: Context): string[] {
  try {
    const found = damageIn(store.db, 'integrity').filter((line) => !ABOUT_WORD_INDEX.test(line));
    return hasBrokenReferences(store.db) ? [...found, 'a row refers to one that is missing'] : found;
  } catch (error) {
    if (hasCode(explainStoreError(error, dataFolder.storeFile), 'store-damaged')) return ['it cannot be read'];
    throw error;
  }
}

function lookAtStore(ctx: Context, repair: boolean): Finding {
  const damage = storeDamage(ctx);
  const mendable = damage.length > 0 && damage.every((line) => /(from|in) index/.test(line));
  if (repair && mendable) ctx.store.db.exec('REINDEX');
  if (damage.length > 0 && (!mendable || storeDamage(ctx).length > 0))
    return { state: 'failed', detail: wayOutOfDamage(ctx.dataFolder) };
  if (repair) finishForgetting(ctx);
  const backup = newestBackup(ctx.dataFolder);
  if (backup && isEmpty(ctx.store.db))
    return {
      state: 'warning',
      detail: `It is empty, but there are backups. If it was lost, run: reverie restore "${backup.file}"`,
    };
  const counts = Object.entries({ ...contentsOf(ctx.store.db) }).map(
    ([what, count]) => `${what}: ${count.toLocaleString('en')}`,
  );
  return {
    state: mendable ? 'repaired' : 'ok',
    detail: `${ctx.dataFolder.storeFile} is sound (${counts.join(', ')}).`,
  };
}

async function lookAtIndexes(ctx: Context, repair: boolean, signal: AbortSignal): Promise<Finding> {
  const problems = checkIndexes(ctx).join(' ');
  if (problems === '') return { state: 'ok', detail: 'Both agree with the store.' };
  if (!repair) return { state: 'failed', detail: `${problems} Run "reverie doctor" to rebuild them.` };
  await rebuildIndexes(ctx, signal);
  const left = checkIndexes(ctx).join(' ');
  return left === ''
    ? { state: 'repaired', detail: `${problems} They have been rebuilt.` }
    : { state: 'failed', detail: `${left} Rebuilding did not help: export, then restore the export.` };
}

export function checkBackups({ dataFolder, clock }: Omit<Keeping, 'settings'>): Promise<Check> {
  const backup = newestBackup(dataFolder);
  return attempt('backups', backup?.file ?? dataFolder.storeFile, async () => {
    if (!backup) return { state: 'warning', detail: 'There is none yet. One is made each day while Reverie runs.' };
    if ((await reading(backup.file, (db) => damageIn(db, 'quick'))).length > 0)
      return { state: 'failed', detail: `${backup.file} is damaged. Delete it, and run "reverie doctor" again.` };
    const stale = clock.now() - backup.at > STALE_BACKUP_MS;
    return { state: stale ? 'warning' : 'ok', detail: `The newest, of ${isoDay(backup.at)}, is sound: ${backup.file}` };
  });
}

/** Someone who uses only the command line has no host that lives long enough to make the daily one. */
async function backUpAndCheck(ctx: Context): Promise<Check> {
  const before = await checkBackups(ctx);
  if (before.state === 'ok') return before;
  if (isEmpty(ctx.store.db)) return { name: 'backups', state: 'ok', detail: 'There is nothing to back up yet.' };
  return attempt('backups', ctx.dataFolder.storeFile, () => ({
    state: 'repaired',
    detail: `There was no sound, recent one. Now there is: ${backUpNow(ctx, ctx.store.db, 'daily')}`,
  }));
}

export async function checkUp(ctx: Context, repair: boolean, signal: AbortSignal): Promise<Check[]> {
  const { storeFile } = ctx.dataFolder;
  const folder = await checkFolder(ctx.dataFolder, repair);
  const store = await attempt('store', storeFile, () => lookAtStore(ctx, repair));
  if (store.state === 'failed') return [folder, store, await checkBackups(ctx)];
  const indexes = await attempt('indexes', storeFile, () => lookAtIndexes(ctx, repair, signal));
  return [folder, store, indexes, await (repair ? backUpAndCheck(ctx) : checkBackups(ctx))];
}
