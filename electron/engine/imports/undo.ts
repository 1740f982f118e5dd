import { unlearn } from '../forget/index.ts';
import type { Context } from '../kernel/index.ts';
import { selectProposals, undo } from '../review/index.ts';
import { releaseKeys } from './ledger.ts';
import { getImport } from './records.ts';
import { cancelImport } from './run.ts';

export function undoImport(ctx: Context, id: string): void {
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
    unlearn(ctx, { target: { kind: 'import', id }, withSources: false });
  });
}
