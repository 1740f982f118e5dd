import type { importsMethods } from '#shared/api/imports.ts';
import { MINUTE } from '#shared/time.ts';
import { pendingInBatch, THE_USER } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { decideMany } from '../review/index.ts';
import { runImport } from './job.ts';
import { previewImport } from './preview.ts';
import { getImport, IMPORT_JOB, listImports } from './records.ts';
import { cancelImport, importNow } from './run.ts';
import { giveWay } from './scan.ts';
import { UNDO_IMPORT } from './undo.ts';
import { listWatched, lookAgain, startWatching, stopWatching, unwatch } from './watch.ts';
import { settleDeleted } from './watched-files.ts';

export type { ReadBatch, ReadRequest } from './reading/batches.ts';
export { takeInTranscript } from './transcript.ts';

const APPROVALS_AT_ONCE = 50;

async function approveAll(ctx: Context, id: string, signal: AbortSignal): Promise<number> {
  const waiting = pendingInBatch(ctx, THE_USER, getImport(ctx, id).id);
  let approved = 0;
  while (waiting.length > 0) {
    await giveWay(signal);
    await ctx.writable();
    // One that would overwrite a later change fails, and stays in the queue for the user to look at.
    const ids = waiting.splice(0, APPROVALS_AT_ONCE);
    approved += decideMany(ctx, ids, { decision: 'approve', by: 'user' }).verdictIds.length;
  }
  return approved;
}

export const importsFeature: Feature<typeof importsMethods> = {
  handlers: {
    'imports.preview': (ctx, request, { signal }) => previewImport(ctx, request, signal),
    'imports.run': (ctx, request, { signal }) => importNow(ctx, request, signal),
    'imports.cancel'(ctx, { id }) {
      cancelImport(ctx, getImport(ctx, id).id);
      return null;
    },
    'imports.list': (ctx) => ({ imports: listImports(ctx) }),
    'imports.approve': async (ctx, { id }, { signal }) => ({ approved: await approveAll(ctx, id, signal) }),
    'imports.undo': (ctx, { id }, { signal }) => ctx.maintain(UNDO_IMPORT, id, signal),
    'imports.watched': (ctx) => ({ watched: listWatched(ctx) }),
    'imports.unwatch'(ctx, { id }) {
      unwatch(ctx, id);
      return null;
    },
    'imports.settleDeleted': (ctx, answer, { signal }) =>
      settleDeleted(ctx, { ...answer, id: getImport(ctx, answer.id).id }, signal),
    'imports.usualFolders': (ctx) => ({ folders: ctx.importFiles.usualFolders() }),
    'imports.fullPath': (ctx, { path }) => ctx.importFiles.fullPath(path),
  },
  open: startWatching,
  close: stopWatching,
  chores: { 'watched-folders': { everyMs: 15 * MINUTE, run: lookAgain } },
  tasks: [UNDO_IMPORT],
  // More than one, so that a small import need not wait for a large one.
  jobs: { [IMPORT_JOB]: { run: runImport, concurrency: 2 } },
};
