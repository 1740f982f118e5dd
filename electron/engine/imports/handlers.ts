import type { importsMethods } from '#shared/api/imports.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { decideMany, selectProposals, undo } from '../review/index.ts';
import { runImport } from './job.ts';
import { releaseKeys } from './ledger.ts';
import { previewImport } from './preview.ts';
import { deleteImport, getImport, IMPORT_JOB, listImports, pendingProposals } from './records.ts';
import { cancelImport, importNow } from './run.ts';
import { giveWay } from './scan.ts';

const APPROVALS_AT_ONCE = 50;

async function approveAll(ctx: Context, id: string, signal: AbortSignal): Promise<number> {
  const waiting = pendingProposals(ctx, getImport(ctx, id).id);
  let approved = 0;
  while (waiting.length > 0) {
    await giveWay(signal);
    // One that would overwrite a later change fails, and stays in the queue for the user to look at.
    const ids = waiting.splice(0, APPROVALS_AT_ONCE);
    approved += decideMany(ctx, ids, { decision: 'approve', by: 'user' }).verdictIds.length;
  }
  return approved;
}

function undoImport(ctx: Context, id: string): null {
  ctx.store.transaction(() => {
    cancelImport(ctx, getImport(ctx, id).id);
    // A memory that the import only revised was there before it, and goes back to what it was.
    const revisions = selectProposals(
      ctx,
      `batchId = ? AND kind = 'revise' AND state = 'approved' ORDER BY seq DESC`,
      id,
    );
    for (const revision of revisions) undo(ctx, revision.id);
    releaseKeys(ctx, id);
    ctx.store.run(
      'DELETE FROM memory_block WHERE importId = @id OR id IN (SELECT blockId FROM block_version JOIN proposal USING (verdictId) WHERE batchId = @id AND version = 1)',
      { id },
    );
    ctx.store.run('DELETE FROM proposal WHERE batchId = ?', id);
    ctx.store.run(
      'DELETE FROM thread WHERE importId = ? AND NOT EXISTS (SELECT 1 FROM memory_block WHERE threadId = thread.id)',
      id,
    );
    deleteImport(ctx, id);
  });
  return null;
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
    'imports.undo': (ctx, { id }) => undoImport(ctx, id),
  },
  // More than one, so that a small import need not wait for a large one.
  jobs: { [IMPORT_JOB]: { run: runImport, concurrency: 2 } },
};
