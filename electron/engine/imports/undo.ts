import { hasCode } from '#shared/errors.ts';
import { BOOKKEEPING, getBlock, releaseKeys, releaseThreadsOf, storeVersion } from '../data/index.ts';
import { carryOut, planUndo } from '../forget/index.ts';
import type { Context, Task } from '../kernel/index.ts';
import { reinstate, undo } from '../review/index.ts';
import { getImport } from './records.ts';
import { cancelImport } from './run.ts';

function undoIfItStands(ctx: Context, verdictId: string): void {
  try {
    undo(ctx, verdictId);
  } catch (error) {
    // Something else that it touched has changed since. What it superseded is reinstated all the same.
    if (!hasCode(error, 'conflict')) throw error;
  }
}

export const UNDO_IMPORT: Task<string, null> = {
  name: 'undo-import',
  title: 'Undoing an import',
  run(ctx, id, work) {
    work.progress('Finding what it alone brought');
    const ahead = ctx.store.snapshot(() => ({ plan: planUndo(ctx, id), version: storeVersion(ctx) }));
    return work.alone(() =>
      ctx.store.transaction(() => {
        const { verdictIds, stranded, removal } = storeVersion(ctx) === ahead.version ? ahead.plan : planUndo(ctx, id);
        cancelImport(ctx, getImport(ctx, id).id);
        for (const [index, verdictId] of verdictIds.entries()) {
          work.progress('Putting back what it changed', index / verdictIds.length);
          undoIfItStands(ctx, verdictId);
        }
        for (const memory of stranded)
          if (getBlock(ctx, BOOKKEEPING, memory.id).status === 'superseded') reinstate(ctx, memory);
        work.progress('Removing what it brought');
        releaseKeys(ctx, id);
        carryOut(ctx, removal);
        releaseThreadsOf(ctx, id);
        work.settle();
        return null;
      }),
    );
  },
};
