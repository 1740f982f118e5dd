import type { Outlook, Pressure } from '#shared/api/dream.ts';
import { type ThreadState, UNFINISHED_STATES } from '#shared/thread.ts';
import type { Context } from '../kernel/index.ts';
import { overBudget } from '../spend/index.ts';

import { DREAM_JOB, type DreamRow, dreamtUpTo, latestDream, selectDreams } from './journal.ts';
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

/** The newest dream whose thread is in one of these states. */
export function dreamIn(ctx: Context, states: readonly ThreadState[]): DreamRow | undefined {
  const clause =
    'endedAt IS NULL AND (SELECT state FROM thread WHERE job = ? AND subjectId = dream.id) IN (SELECT value FROM json_each(?))';
  return selectDreams(ctx, clause, 1, DREAM_JOB, JSON.stringify(states))[0];
}

function turnsSince(ctx: Context, dream: DreamRow | undefined): number {
  return ctx.store.number(
    `SELECT count(*) FROM thread CROSS JOIN memory_block ON threadId = thread.id
     WHERE kind = 'conversation' AND updatedAt >= ? AND thread.origin IN ('chat', 'hook')
       AND level = 'message' AND +seq > ? AND role = 'user' AND +status = 'active'`,
    dream?.startedAt ?? 0,
    dream?.lastSeq ?? 0,
  );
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
  const since = Math.max(dreamtUpTo(ctx), ctx.store.number('SELECT max(seq) FROM memory_block') - MOST_BLOCKS_READ);
  return pressureOf({
    work: turnsSince(ctx, latestDream(ctx)),
    volume: ctx.store.number(
      `SELECT total(octet_length(text)) FROM memory_block WHERE seq > ? AND +level = 'message' AND status = 'active'`,
      since,
    ),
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
