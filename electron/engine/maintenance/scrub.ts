import { z } from 'zod';
import { ReverieError, toFailure } from '#shared/errors.ts';
import {
  dropEveryTurn,
  emptyLog,
  explainStoreError,
  finishCopy,
  isOfOlderFormat,
  leaveOutVectors,
  nextCount,
  openDatabase,
  readMark,
  rebuildWordIndex,
  salvage,
  vacuum,
  withCopy,
  type WithStore,
  wordIndexKeepsDeleted,
  writeMark,
} from '../data/index.ts';
import type { Context, Task, Work } from '../kernel/index.ts';
import type { DataFolder, KeptCopy } from '../ports/data-folder.ts';
import { startJob } from '../threads/index.ts';
import { FORGETTINGS, isSoundCopy, withDraft } from './backups.ts';
import { rewriteBackup } from './kept-backups.ts';
import { Removal, takeOut } from './removal.ts';

const SCRUBBED = 'forget:scrubbed';
/** In a backup, followed by the id of a debt that has been taken out of it. */
const PAID = 'forget:paid:';

/** What one forgetting owes to one backup. It lies beside the backup, so it outlives even the store. */
const Debt = z.object({ id: z.string(), removal: Removal.nullable() });
export type Debt = z.infer<typeof Debt>;

export type Condition = 'sound' | 'salvaged' | 'unreadable';

/** Makes `draft` a store of today's format with all that can be read of a backup, and always in the same way. */
export async function openUp(
  dataFolder: DataFolder,
  backup: KeptCopy,
  draft: string,
  { onStep, ifDamaged }: { onStep: () => void; ifDamaged?: (bytes: string) => void },
): Promise<Condition> {
  if ((await dataFolder.unpack(backup.file, draft, onStep)) && isSoundCopy(draft)) {
    if (isOfOlderFormat(draft)) openDatabase(draft).close();
    return 'sound';
  }
  return withDraft(dataFolder, undefined, async (damaged) => {
    await dataFolder.unpack(backup.file, damaged, onStep);
    ifDamaged?.(damaged);
    dataFolder.remove(draft);
    if (!salvage(damaged, draft)) return 'unreadable';
    openDatabase(draft).close();
    return 'salvaged';
  });
}

/** The engine's own functions, on a copy. Nothing that they do there is anyone's news. */
export function contextOver(ctx: Context, { store }: WithStore): Context {
  return { ...ctx, store, emit: () => undefined, announce: () => undefined };
}

/** In the transaction that deletes, so that a crash cannot leave the files unscrubbed for good. */
export function oweScrub(ctx: Context): void {
  nextCount(ctx, FORGETTINGS);
}

export function debtsOf(dataFolder: DataFolder, { name }: KeptCopy): (Debt & { file: string })[] {
  return dataFolder
    .debts()
    .filter(({ backupName }) => backupName === name)
    .map((note) => ({ ...Debt.parse(note.read()), file: note.file }));
}

/** A kill may have come after a backup was scrubbed, and before the notes beside it were removed. */
export function unpaid(copy: WithStore, debts: readonly Debt[]): Removal[] {
  return debts.flatMap(({ id, removal }) => (removal && readMark(copy, PAID + id) === 0 ? removal : []));
}

function pay(copy: Context, debts: readonly Debt[], packed: boolean): void {
  copy.store.transaction(() => {
    dropEveryTurn(copy);
    takeOut(copy, unpaid(copy, debts));
    for (const { id } of debts) writeMark(copy, PAID + id, 1);
  });
  if (packed) leaveOutVectors(copy);
  finishCopy(copy);
}

async function scrubBackup(ctx: Context, backup: KeptCopy, work: Work, onStep: () => void): Promise<void> {
  const { dataFolder } = ctx;
  const debts = debtsOf(dataFolder, backup);
  const replaced = await rewriteBackup(ctx, backup, { packed: backup.packed, onStep, work }, async (draft) => {
    if ((await openUp(dataFolder, backup, draft, { onStep })) === 'unreadable') {
      dataFolder.remove(backup.file);
      const body = `It held what was forgotten, and no part of it could be read: ${backup.file}`;
      ctx.emit({ type: 'notice', title: 'A damaged backup was deleted', body });
      return false;
    }
    withCopy(draft, 'write', (copy) => pay(contextOver(ctx, copy), debts, backup.packed));
    return true;
  });
  if (replaced) for (const { file } of debts) dataFolder.remove(file);
}

/** Until none is owed: another process may be packing one, or forgetting something else. */
async function scrubBackups(ctx: Context, work: Work): Promise<void> {
  const { dataFolder } = ctx;
  for (let done = 0; ; done++) {
    const debts = dataFolder.debts();
    const backups = dataFolder.backups();
    const owed = backups.filter(({ name }) => debts.some(({ backupName }) => backupName === name));
    for (const { backupName, file } of debts)
      if (!owed.some(({ name }) => name === backupName)) dataFolder.remove(file);
    if (!owed[0]) return;
    await scrubBackup(ctx, owed[0], work, () =>
      work.progress('Wiping it from the backups', done / (done + owed.length)),
    );
  }
}

async function scrubStore(ctx: Context, work: Work): Promise<void> {
  const forgettings = readMark(ctx, FORGETTINGS);
  if (readMark(ctx, SCRUBBED) === forgettings) return;
  work.progress('Wiping it from the disk');
  ctx.dataFolder.removeDrafts('all');
  if (wordIndexKeepsDeleted(ctx)) await work.alone(() => rebuildWordIndex(ctx));
  await work.alone(() => vacuum(ctx));
  if (!(await work.alone(() => emptyLog(ctx))))
    throw new ReverieError('store-busy', `Another program is reading ${ctx.dataFolder.storeFile}. Close it.`);
  await work.alone(() => writeMark(ctx, SCRUBBED, forgettings));
}

/** Takes what has been deleted out of the bytes of every file, if that is still to do. */
export async function finishForgetting(ctx: Context, work: Work): Promise<void> {
  try {
    await scrubStore(ctx, work);
    // A process that was killed while it scrubbed has left a draft with the old bytes.
    ctx.dataFolder.removeDrafts('abandoned');
    await scrubBackups(ctx, work);
  } catch (cause) {
    const { code, message } = toFailure(explainStoreError(cause, ctx.dataFolder.storeFile));
    const owed = 'It is forgotten, but not yet wiped from the disk; that will be tried again.';
    throw new ReverieError(code, `${owed} ${message}`, { cause });
  }
}

export const SCRUB: Task<null, void> = { name: 'scrub', run: (ctx, _, work) => finishForgetting(ctx, work) };

export const SCRUB_JOB = { job: 'scrub', title: 'Wiping what was forgotten' };

export function isScrubOwed(ctx: Context): boolean {
  return readMark(ctx, SCRUBBED) !== readMark(ctx, FORGETTINGS) || ctx.dataFolder.debts().length > 0;
}

export function startScrubIfOwed(ctx: Context): void {
  if (isScrubOwed(ctx)) startJob(ctx, SCRUB_JOB);
}
