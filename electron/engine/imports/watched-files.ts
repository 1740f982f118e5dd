import type { WatchedImport } from '#shared/api/imports.ts';
import {
  BOOKKEEPING,
  dropWatchedFile,
  findThread,
  importedInto,
  markSynced,
  notesOfFile,
  saveWatchedFile,
  untrackNotes,
  watchedFiles,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { decideMany } from '../review/index.ts';
import type { Trail } from './conversations.ts';
import { fileKey, type Versions } from './reading/batches.ts';
import { proposePruning, retire } from './retire.ts';
import { giveWay } from './scan.ts';

type Deleted = WatchedImport['deleted'][number] & { noteIds: string[]; threadIds: string[] };

export function versionsRead(ctx: Context, importId: string): Versions {
  return new Map(watchedFiles(ctx, importId).map(({ file, version }) => [file, version]));
}

/** Notes how each file was when it was read, and which have gone. */
export function recordSync(
  ctx: Context,
  { id: importId, name }: { id: string; name: string },
  listed: Versions,
  threadsByPath: Trail['threadIds'],
): void {
  const before = new Map(watchedFiles(ctx, importId).map((row) => [row.file, row]));
  const threads = new Map([...threadsByPath].map(([path, ids]) => [fileKey(path), [...ids]]));
  for (const [file, version] of listed) {
    if (before.get(file)?.version === version) continue;
    saveWatchedFile(ctx, { importId, file, version, threadIds: threads.get(file) ?? [] });
  }
  const gone = [...before.values()].filter(({ file }) => !listed.has(file));
  for (const row of gone) if (row.version !== null) saveWatchedFile(ctx, { ...row, importId, version: null });
  markSynced(ctx, ctx.clock.now(), importId);

  const asked = new Set(gone.length > 0 ? deletedFiles(ctx, importId).map(({ file }) => file) : []);
  for (const { file } of gone) if (!asked.has(file)) dropWatchedFile(ctx, importId, file);
  if (!gone.some(({ file, version }) => version !== null && asked.has(file))) return;
  const body = 'What came from them is still remembered. Keep or remove it under Import.';
  ctx.emit({ type: 'notice', title: `Files were deleted from ${name}`, body });
}

/** Those that leave something behind. A file that was only renamed leaves nothing, since its contents have moved on. */
export function deletedFiles(ctx: Context, importId: string): Deleted[] {
  const files = watchedFiles(ctx, importId);
  const living = new Set(files.flatMap(({ version, threadIds }) => (version === null ? [] : threadIds)));
  return files.flatMap(({ file, version, threadIds }) => {
    if (version !== null) return [];
    const notes = notesOfFile(ctx, BOOKKEEPING, file).filter(({ status }) => status === 'active');
    const threads = threadIds.flatMap((id) => (living.has(id) ? [] : (findThread(ctx, id) ?? [])));
    const name = notes.length > 0 ? (notes[0]?.speaker ?? 'A note') : threads[0]?.title;
    if (name === undefined) return [];
    const others = threads.length > 1 ? ` and ${threads.length - 1} more` : '';
    return { file, name: name + others, noteIds: notes.map(({ id }) => id), threadIds: threads.map(({ id }) => id) };
  });
}

export async function settleDeleted(
  ctx: Context,
  { id, files, decision }: { id: string; files?: string[]; decision: 'keep' | 'remove' },
  signal: AbortSignal,
): Promise<{ files: number; memories: number }> {
  const chosen = deletedFiles(ctx, id).filter(({ file }) => files?.includes(file) ?? true);
  let memories = 0;
  for (const deleted of chosen) {
    await giveWay(signal);
    await ctx.writable();
    ctx.store.transaction(() => {
      if (decision === 'remove') memories += removeContents(ctx, id, deleted);
      else untrackNotes(ctx, deleted.file);
      dropWatchedFile(ctx, id, deleted.file);
    });
  }
  return { files: chosen.length, memories };
}

/** The user's answer is the verdict. Gives how many memories were pruned. */
function removeContents(ctx: Context, importId: string, { noteIds, threadIds }: Deleted): number {
  const resting = retire(ctx, [...noteIds, ...importedInto(ctx, BOOKKEEPING, threadIds)], importId);
  const proposalIds = proposePruning(ctx, resting, 'Its file was deleted', importId);
  return decideMany(ctx, proposalIds, { decision: 'approve', by: 'user' }).verdictIds.length;
}
