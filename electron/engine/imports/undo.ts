import { BOOKKEEPING, releaseKeys, revisionsInBatch } from '../data/index.ts';
import { unlearn } from '../forget/index.ts';
import type { Task } from '../kernel/index.ts';
import { undo } from '../review/index.ts';
import { getImport } from './records.ts';
import { reinstateRetired } from './retire.ts';
import { cancelImport } from './run.ts';

export const UNDO_IMPORT: Task<string, null> = {
  name: 'undo-import',
  title: 'Undoing an import',
  run: (ctx, id, work) =>
    work.alone(() =>
      ctx.store.transaction(() => {
        work.progress('Removing what it brought');
        cancelImport(ctx, getImport(ctx, id).id);
        // A memory that the import only revised was there before it, and goes back to what it was.
        for (const revisionId of revisionsInBatch(ctx, BOOKKEEPING, id)) undo(ctx, revisionId);
        reinstateRetired(ctx, id);
        releaseKeys(ctx, id);
        unlearn(ctx, { target: { kind: 'import', id }, withSources: false }, work);
        return null;
      }),
    ),
};
