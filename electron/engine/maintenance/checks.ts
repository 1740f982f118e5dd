import type { Check, Checkup } from '#shared/api/upkeep.ts';
import { hasCode, toFailure } from '#shared/errors.ts';
import { DAY, isoDay } from '#shared/time.ts';
import {
  contentsOf,
  damageIn,
  explainStoreError,
  hasBrokenReferences,
  indexProblems,
  isEmpty,
  rebuildTableIndexes,
  storeBytes,
  wordIndexIsSound,
} from '../data/index.ts';
import type { Context, Task, Work } from '../kernel/index.ts';
import type { DataFolder } from '../ports/data-folder.ts';
import { REBUILD_INDEXES } from '../recall/index.ts';
import { isSoundCopy, type Keeping, withDraft } from './backups.ts';
import { allowanceOf, makeDailyBackup } from './kept-backups.ts';
import { deletionOf, lossOf, newestBackup, restoreCommand } from './loss.ts';
import { bytesOf } from './retention.ts';
import { finishForgetting, isScrubOwed } from './scrub.ts';

type Finding = Omit<Check, 'name'>;

const LOW_SPACE_BYTES = 100 * 1024 * 1024;
const STALE_BACKUP_MS = 2 * DAY;
/** SQLite checks the word index too, but that can be rebuilt, so it is not the store's damage. */
const ABOUT_WORD_INDEX = /fts5|term_index/i;

async function attempt(name: Check['name'], file: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    if (hasCode(error, 'cancelled')) throw error;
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
  return `${dataFolder.storeFile} is damaged, and was left as it is. To set it aside and go back to a copy, run: ${restoreCommand(dataFolder)}`;
}

function storeDamage(ctx: Context): string[] {
  try {
    const found = damageIn(ctx).filter((line) => !ABOUT_WORD_INDEX.test(line));
    return hasBrokenReferences(ctx) ? [...found, 'a row refers to one that is missing'] : found;
  } catch (error) {
    if (hasCode(explainStoreError(error, ctx.dataFolder.storeFile), 'store-damaged')) return ['it cannot be read'];
    throw error;
  }
}

async function lookAtStore(ctx: Context, repair: boolean, work: Work): Promise<Finding> {
  work.progress('Checking the store');
  const damage = storeDamage(ctx);
  const mendable = damage.length > 0 && damage.every((line) => /(from|in) index/.test(line));
  if (repair && mendable) await work.alone(() => rebuildTableIndexes(ctx));
  if (damage.length > 0 && (!mendable || storeDamage(ctx).length > 0))
    return { state: 'failed', detail: wayOutOfDamage(ctx.dataFolder) };
  if (repair) await finishForgetting(ctx, work);
  const loss = deletionOf(ctx) ?? lossOf(ctx);
  if (loss !== null) return { state: 'failed', detail: loss };
  if (isScrubOwed(ctx))
    return { state: 'warning', detail: 'Something forgotten is not yet wiped from the disk. Run "reverie doctor".' };
  const counts = Object.entries({ ...contentsOf(ctx) }).map(
    ([what, count]) => `${what}: ${count.toLocaleString('en')}`,
  );
  return {
    state: mendable ? 'repaired' : 'ok',
    detail: `${ctx.dataFolder.storeFile} is sound (${counts.join(', ')}).`,
  };
}

async function checkIndexes(ctx: Context, work: Work): Promise<string> {
  work.progress('Checking the indexes');
  const problems = ctx.store.snapshot(() => indexProblems(ctx));
  return [...problems, ...((await work.alone(() => wordIndexIsSound(ctx))) ? [] : ['The word index is damaged.'])].join(
    ' ',
  );
}

async function lookAtIndexes(ctx: Context, repair: boolean, work: Work): Promise<Finding> {
  const problems = await checkIndexes(ctx, work);
  if (problems === '') return { state: 'ok', detail: 'Both agree with the store.' };
  if (!repair) return { state: 'failed', detail: `${problems} Run "reverie doctor" to rebuild them.` };
  await REBUILD_INDEXES.run(ctx, null, work);
  const left = await checkIndexes(ctx, work);
  return left === ''
    ? { state: 'repaired', detail: `${problems} They have been rebuilt.` }
    : { state: 'failed', detail: `${left} Rebuilding did not help: export, then restore the export.` };
}

export function checkBackups({ dataFolder, clock }: Keeping, onStep = (): void => undefined): Promise<Check> {
  const backup = newestBackup(dataFolder);
  return attempt('backups', backup?.file ?? dataFolder.storeFile, async () => {
    if (!backup) return { state: 'warning', detail: 'There is none yet. One is made each day while Reverie runs.' };
    const isSound = async (draft: string): Promise<boolean> =>
      (await dataFolder.unpack(backup.file, draft, onStep)) && isSoundCopy(draft);
    if (!(await withDraft(dataFolder, undefined, isSound)))
      return { state: 'failed', detail: `${backup.file} is damaged. Delete it, and run "reverie doctor" again.` };
    const stale = clock.now() - backup.at > STALE_BACKUP_MS;
    return { state: stale ? 'warning' : 'ok', detail: `The newest, of ${isoDay(backup.at)}, is sound: ${backup.file}` };
  });
}

/** Someone who uses only the command line has no host that lives long enough to make the daily one. */
async function lookAtBackups(ctx: Context, repair: boolean, work: Work): Promise<Finding> {
  const { state, detail } = await checkBackups(ctx, () => work.progress('Checking the backups'));
  if (!repair || state === 'ok') return withSize(ctx, { state, detail });
  if (isEmpty(ctx)) return { state: 'ok', detail: 'There is nothing to back up yet.' };
  const file = await makeDailyBackup(ctx, work);
  if (file === null) return { state, detail };
  return withSize(ctx, { state: 'repaired', detail: `There was no sound, recent one. Now there is: ${file}` });
}

function withSize(ctx: Context, { state, detail }: Finding): Finding {
  const inMegabytes = (bytes: number): string =>
    `${(bytes / 1e6).toLocaleString('en', { maximumFractionDigits: 1 })} MB`;
  const bytes = bytesOf(ctx.dataFolder.backups());
  const size = `They take ${inMegabytes(bytes)}, and the store ${inMegabytes(storeBytes(ctx))}.`;
  if (bytes === 0) return { state, detail };
  if (bytes <= allowanceOf(ctx).bytes) return { state, detail: `${size} ${detail}` };
  const advice = 'Stores that were replaced or lost are never deleted for you: delete those that you do not need.';
  return { state: state === 'ok' ? 'warning' : state, detail: `${size} ${advice} ${detail}` };
}

export const CHECK_UP: Task<{ repair: boolean }, Checkup> = {
  name: 'check',
  title: 'Checking',
  async run(ctx, { repair }, work) {
    const { storeFile } = ctx.dataFolder;
    const folder = await checkFolder(ctx.dataFolder, repair);
    const store = await attempt('store', storeFile, () => lookAtStore(ctx, repair, work));
    if (store.state === 'failed') return { checks: [folder, store, await checkBackups(ctx)] };
    const indexes = await attempt('indexes', storeFile, () => lookAtIndexes(ctx, repair, work));
    const backups = await attempt('backups', storeFile, () => lookAtBackups(ctx, repair, work));
    return { checks: [folder, store, indexes, backups] };
  },
};
