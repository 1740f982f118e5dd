import { type Failure, ReverieError } from '#shared/errors.ts';
import { type Thread, type ThreadState, UNFINISHED_STATES } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { nextCount } from '../store/index.ts';
import { familyOf, getThread } from './rows.ts';

const LEGAL_MOVES: Record<ThreadState, readonly ThreadState[]> = {
  queued: ['running', 'done', 'cancelled'],
  running: ['queued', 'waiting', 'suspended', 'done', 'failed', 'cancelled'],
  waiting: ['queued', 'done', 'cancelled'],
  suspended: ['running', 'done', 'cancelled'],
  done: ['queued'],
  failed: ['queued', 'done', 'cancelled'],
  cancelled: ['queued'],
};

interface Details {
  failure?: Failure;
  heldUntil?: Instant;
  attempts?: number;
}

export function isUnfinished(thread: Thread): boolean {
  return UNFINISHED_STATES.includes(thread.state);
}

/** An idle conversation answers a fork's result; a fork that has ended has had its say. */
function hearsFromForks(parent: Thread): boolean {
  return isUnfinished(parent) || (parent.kind === 'conversation' && parent.state !== 'cancelled');
}

/** The only way in which a thread's state changes. */
export function moveThread(ctx: Context, id: string, to: ThreadState, details: Details = {}): void {
  ctx.store.transaction(() => {
    const thread = getThread(ctx, id);
    if (!LEGAL_MOVES[thread.state].includes(to)) {
      throw new ReverieError('conflict', `"${thread.title}" is ${thread.state}, so it cannot become ${to}.`);
    }
    const now = ctx.clock.now();
    ctx.store.run('UPDATE thread_run SET endedAt = ? WHERE id = (SELECT runId FROM thread WHERE id = ?)', now, id);
    ctx.store.run(
      `UPDATE thread SET state = @to, failure = @failure, heldUntil = @heldUntil, attempts = @attempts, runId = NULL,
         woken = 0, favoured = 0, queuedAt = @now, ticket = coalesce(@ticket, ticket),
         updatedAt = iif(kind = 'conversation', updatedAt, @now) WHERE id = @id`,
      {
        id,
        to,
        now,
        failure: details.failure ? JSON.stringify(details.failure) : null,
        heldUntil: details.heldUntil ?? null,
        attempts: details.attempts ?? thread.attempts,
        // A suspended thread keeps its ticket, so it resumes ahead of those that came after it.
        ticket: to === 'queued' ? nextCount(ctx.store, 'ticket') : null,
      },
    );
    // In the same transaction, so that no crash can leave a parent waiting for a fork that has ended.
    if (thread.parentId !== null && isUnfinished(thread) && !UNFINISHED_STATES.includes(to)) {
      if (hearsFromForks(getThread(ctx, thread.parentId))) wakeThread(ctx, thread.parentId);
    }
  });
}

/** Makes sure that the thread runs again after this moment: in this host, unless `anywhere`. */
export function wakeThread(ctx: Context, id: string, where: 'here' | 'anywhere' = 'here'): void {
  ctx.store.transaction(() => {
    const { state } = getThread(ctx, id);
    if (state === 'running') {
      ctx.store.run('UPDATE thread SET woken = 1 WHERE id = ? AND NOT woken', id);
    } else if (state !== 'queued' && state !== 'suspended') {
      moveThread(ctx, id, 'queued', { attempts: 0 });
      ctx.store.run('UPDATE thread SET hostId = ? WHERE id = ?', where === 'here' ? ctx.hostId : null, id);
    }
  });
}

/** Cancels its forks too. */
export function cancelThread(ctx: Context, id: string): void {
  ctx.store.transaction(() => {
    const family = familyOf(ctx, getThread(ctx, id).id);
    // Deepest first: each one that ends wakes its parent, which is cancelled next.
    for (const member of family.toReversed()) {
      const now = getThread(ctx, member.id);
      if (isUnfinished(now) || (now.id === id && now.state === 'failed')) moveThread(ctx, now.id, 'cancelled');
    }
  });
}
