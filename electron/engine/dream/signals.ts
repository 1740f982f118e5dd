import type { Outlook, Pressure } from '#shared/api/dream.ts';
import type { Context } from '../kernel/index.ts';
import { overBudget } from '../spend/index.ts';
import { findJob, isUnfinished } from '../threads/index.ts';
import { DREAM_JOB, type DreamRow, latestDream } from './journal.ts';
import { outlook, pressureOf } from './pressure.ts';

/** Every signal is full long before this, so a large import need not be read again each minute. */
const MOST_BLOCKS_READ = 20_000;
const RETRIES_THAT_WARN = 5;

const NOTES = `level = 'knowledge' AND tier = 'stm' AND status = 'active'`;
export const OPEN_RETRIES = `${NOTES} AND type = 'retry' AND resolvedAt IS NULL`;
const UNVISITED = 'id NOT IN (SELECT blockId FROM dream_visit)';

function count(ctx: Context, clause: string): number {
  return ctx.store.number(`SELECT count(*) FROM memory_block WHERE ${clause}`);
}

export function unfinishedDream(ctx: Context): DreamRow | undefined {
  const dream = latestDream(ctx);
  const thread = dream?.endedAt === null ? findJob(ctx, DREAM_JOB, dream.id) : undefined;
  return thread && isUnfinished(thread) ? dream : undefined;
}

/** 0 while a reply is streaming. */
export function sinceReplyMs(ctx: Context): number {
  if (ctx.store.number(`SELECT count(*) FROM thread WHERE state = 'running' AND job IS NULL`) > 0) return 0;
  const endedAt = ctx.store.number(
    'SELECT endedAt FROM thread_run JOIN thread ON thread.id = threadId WHERE job IS NULL AND endedAt IS NOT NULL ORDER BY endedAt DESC LIMIT 1',
  );
  return ctx.clock.now() - endedAt;
}

export function readPressure(ctx: Context): Pressure {
  const lastSeq = latestDream(ctx)?.lastSeq ?? 0;
  const since = Math.max(lastSeq, ctx.store.number('SELECT max(seq) FROM memory_block') - MOST_BLOCKS_READ);
  const said = ctx.store.get<{ work: number; volume: number }>(
    `SELECT total(role = 'user' AND origin IN ('chat', 'hook')) AS work, total(octet_length(text)) AS volume
     FROM memory_block WHERE seq > ? AND +level = 'message' AND status = 'active'`,
    since,
  );
  return pressureOf({
    work: said?.work ?? 0,
    volume: said?.volume ?? 0,
    retries: count(ctx, `${OPEN_RETRIES} AND ${UNVISITED}`),
    novelty: ctx.store.number(
      'SELECT total(novelty) FROM memory_block JOIN dream_novelty ON blockId = id WHERE seq > ?',
      since,
    ),
    backlog: count(ctx, `${NOTES} AND ${UNVISITED}`),
  });
}

export function readOutlook(ctx: Context, pressure: Pressure): Outlook {
  const last = latestDream(ctx);
  const circumstances = {
    turns: pressure.signals.work.amount,
    sinceLastMs: last ? ctx.clock.now() - last.startedAt : null,
    sinceReplyMs: sinceReplyMs(ctx),
    dreaming: unfinishedDream(ctx) !== undefined,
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
