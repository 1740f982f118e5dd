import type { Outlook, Pressure } from '#shared/api/dream.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';
import {
  ANY_JOB,
  BOOKKEEPING,
  bytesSaidAfter,
  dreamIn,
  dreamtUpTo,
  isReplying,
  lastRepliedAt,
  newestSeq,
  noveltyAfter,
  setNovelty,
  turnsSince,
  unscoredAfter,
  unvisitedNotes,
} from '../data/index.ts';
import type { Context, Runner } from '../kernel/index.ts';
import { overBudget } from '../models/index.ts';
import { similarTo } from '../recall/index.ts';
import { queueJob } from '../threads/index.ts';
import { latestDream } from './journal.ts';
import { outlook, pressureOf } from './pressure.ts';

/** Every signal is full long before this, so a large import need not be read again each minute. */
const MOST_BLOCKS_READ = 20_000;
const RETRIES_THAT_WARN = 5;

/** 0 while a reply is streaming. */
export function sinceReplyMs(ctx: Context): number {
  return isReplying(ctx) ? 0 : Math.abs(ctx.clock.now() - lastRepliedAt(ctx));
}

export function readPressure(ctx: Context): Pressure {
  const since = Math.max(dreamtUpTo(ctx), newestSeq(ctx, BOOKKEEPING) - MOST_BLOCKS_READ);
  const { startedAt = 0, lastSeq = 0 } = latestDream(ctx) ?? {};
  const { notes = 0, retries = 0 } = unvisitedNotes(ctx, BOOKKEEPING) ?? {};
  return pressureOf({
    work: turnsSince(ctx, BOOKKEEPING, startedAt, lastSeq),
    volume: bytesSaidAfter(ctx, BOOKKEEPING, since),
    retries,
    novelty: noveltyAfter(ctx, BOOKKEEPING, since),
    backlog: notes,
  });
}

export function readOutlook(ctx: Context, pressure: Pressure): Outlook {
  const last = latestDream(ctx);
  const circumstances = {
    turns: pressure.signals.work.amount,
    sinceLastMs: last ? Math.abs(ctx.clock.now() - last.startedAt) : null,
    sinceReplyMs: sinceReplyMs(ctx),
    dreaming: dreamIn(ctx, UNFINISHED_STATES) !== undefined,
    overBudget: overBudget(ctx, 'dream'),
  };
  return outlook(pressure, circumstances, ctx.settings.get());
}

export function retryWarning({ signals }: Pressure, next: Outlook): string | null {
  const coming =
    next.heldBy === 'dreaming' || next.heldBy === 'replying' || (next.due !== null && next.heldBy === null);
  return signals.retries.amount < RETRIES_THAT_WARN || coming
    ? null
    : `${signals.retries.amount} failed attempts are unresolved, and no dream has looked at them.`;
}

export const NOVELTY_JOB = 'novelty';
/** The signal is full long before this many. */
const MOST_SCORED = 100;

export function queueNovelty(ctx: Context): void {
  if (unscoredAfter(ctx, ANY_JOB, dreamtUpTo(ctx), MOST_SCORED).length > 0)
    queueJob(ctx, { job: NOVELTY_JOB, title: 'Weighing what is new' });
}

/** Novelty is the distance, by embedding, to the nearest other knowledge. */
export const scoreNovelty: Runner = async (ctx, run) => {
  for (const id of unscoredAfter(ctx, ANY_JOB, dreamtUpTo(ctx), MOST_SCORED)) {
    const [nearest] = await similarTo(ctx, { id }, { audience: ANY_JOB, k: 1, level: ['knowledge', 'core'] });
    const novelty = 1 - Math.min(1, Math.max(0, nearest?.similarity ?? 0));
    run.commit(() => setNovelty(ctx, novelty, id));
  }
  return 'done';
};
