import type { Context, Runner } from '../kernel/index.ts';
import { similarTo } from '../recall/index.ts';
import { queueJob } from '../threads/index.ts';
import { dreamtUpTo } from './journal.ts';

export const NOVELTY_JOB = 'novelty';
/** The signal is full long before this many. */
const MOST_SCORED = 100;

function unscored(ctx: Context): string[] {
  return ctx.store.column<string>(
    `SELECT id FROM (SELECT id FROM memory_block WHERE level = 'knowledge' AND tier IN ('stm', 'ltm') AND status = 'active' AND +seq > ? ORDER BY +seq DESC LIMIT ?)
     WHERE id NOT IN (SELECT blockId FROM dream_novelty)`,
    dreamtUpTo(ctx),
    MOST_SCORED,
  );
}

export function queueNovelty(ctx: Context): void {
  if (unscored(ctx).length > 0) queueJob(ctx, { job: NOVELTY_JOB, title: 'Weighing what is new' });
}

/** Novelty is the distance, by embedding, to the nearest other knowledge. */
export const scoreNovelty: Runner = async (ctx, run) => {
  for (const id of unscored(ctx)) {
    const [nearest] = await similarTo(ctx, { id }, { k: 1, level: ['knowledge', 'core'] });
    const novelty = 1 - Math.min(1, Math.max(0, nearest?.similarity ?? 0));
    run.commit(() =>
      ctx.store.run('INSERT OR IGNORE INTO dream_novelty SELECT id, ? FROM memory_block WHERE id = ?', novelty, id),
    );
  }
  return 'done';
};
