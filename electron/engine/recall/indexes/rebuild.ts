import { setImmediate } from 'node:timers/promises';
import {
  lastSeqGiven,
  readMark,
  rebuildRange,
  rebuildWordIndex,
  startVectorsAfresh,
  TERMS_VERSION_MARK,
  type VectorModel,
  writeMark,
} from '../../data/index.ts';
import type { Context, Task } from '../../kernel/index.ts';
import { TERMS_VERSION } from '../../text/index.ts';
import { queueJob } from '../../threads/index.ts';

/** The seq from which a rebuild goes on; 0 when none is under way. */
const NEXT_SEQ = 'recall:rebuild';
const BLOCKS_PER_STEP = 2000;

/**
 * Makes the indexes agree with the blocks, and puts any block without a vector in the backlog. It needs no model.
 * Recall works throughout, and a rebuild that was interrupted goes on where it stopped.
 */
export const REBUILD_INDEXES: Task<null, void> = {
  name: 'rebuild-indexes',
  title: 'Rebuilding the indexes',
  async run(ctx, _, work) {
    let from = readMark(ctx, NEXT_SEQ);
    // First, since nothing can be deleted from a damaged index.
    if (from === 0) await work.alone(() => rebuildWordIndex(ctx));
    const last = lastSeqGiven(ctx, 'memory_block');
    for (let done = false; !done; from += BLOCKS_PER_STEP) {
      work.progress('Reading every block', from / (last + 1));
      done = from + BLOCKS_PER_STEP > last;
      const step = (): void => {
        rebuildRange(ctx, from, done ? Number.MAX_SAFE_INTEGER : from + BLOCKS_PER_STEP - 1);
        writeMark(ctx, NEXT_SEQ, done ? 0 : from + BLOCKS_PER_STEP);
        if (done) writeMark(ctx, TERMS_VERSION_MARK, TERMS_VERSION);
      };
      await work.alone(() => ctx.store.transaction(step));
      await setImmediate();
    }
  },
};

export const REBUILD_JOB = { job: 'rebuild-indexes', title: 'Bringing the index up to date' };

/** An index from another version of the text rules still answers, until this has been through it. */
export function rebuildIfOutdated(ctx: Context): void {
  if (readMark(ctx, TERMS_VERSION_MARK) !== TERMS_VERSION) queueJob(ctx, REBUILD_JOB);
}

export const AFRESH: Task<Omit<VectorModel, 'firstSlot'>, void> = {
  name: 'vectors-afresh',
  run: (ctx, model, work) => work.alone(() => startVectorsAfresh(ctx, model)),
};
