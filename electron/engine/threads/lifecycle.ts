import { type Failure, ReverieError } from '#shared/errors.ts';
import type { CaptureMode } from '#shared/settings.ts';
import { PRIORITY, type Thread, type ThreadState, UNFINISHED_STATES } from '#shared/thread.ts';
import { type Instant, SECOND } from '#shared/time.ts';
import {
  type Editable,
  editThread,
  endRunOf,
  familyOf,
  getThread,
  hostSeenAt,
  insertThread,
  markHostSeen,
  markWoken,
  nextCount,
  setThreadHost,
  setThreadState,
} from '../data/index.ts';
import { type Context, newId, preview } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';

export type NewThread = Pick<Thread, 'kind' | 'title'> &
  Partial<
    Editable &
      Pick<Thread, 'parentId' | 'origin' | 'importId' | 'externalId' | 'incognito' | 'job' | 'subjectId' | 'createdAt'>
  >;

const TITLE_CHARS = 120;

/** It starts with nothing to do; `wakeThread` queues it. */
export function createThread(ctx: Context, fields: NewThread): Thread {
  const id = newId(ctx.random, 'thr');
  const createdAt = fields.createdAt ?? ctx.clock.now();
  insertThread(ctx, {
    ...fields,
    id,
    state: 'done',
    hostId: ctx.hostId,
    priority: PRIORITY[fields.kind],
    title: preview(safeToStore(fields.title), TITLE_CHARS),
    origin: fields.origin ?? 'chat',
    incognito: fields.incognito ?? false,
    createdAt,
    updatedAt: createdAt,
  });
  return getThread(ctx, id);
}

export function updateThread(ctx: Context, id: string, changes: Partial<Editable>): Thread {
  return ctx.store.transaction(() => {
    const now = getThread(ctx, id);
    const {
      title = now.title,
      scope = now.scope,
      capture = now.capture,
      folder = now.folder,
      closedAt = now.closedAt,
    } = changes;
    editThread(ctx, { id, title: preview(safeToStore(title), TITLE_CHARS), scope, capture, folder, closedAt });
    return getThread(ctx, id);
  });
}

/** A conversation's own mode outranks the setting. */
export function captureOf(ctx: Context, thread: Pick<Thread, 'capture'> | undefined): CaptureMode {
  return thread?.capture ?? ctx.settings.get().capture;
}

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
    endRunOf(ctx, now, id);
    const { failure = null, heldUntil = null, attempts = thread.attempts } = details;
    // A suspended thread keeps its ticket, so it resumes ahead of those that came after it.
    const ticket = to === 'queued' ? nextCount(ctx, 'ticket') : null;
    setThreadState(ctx, { id, state: to, now, failure, heldUntil, attempts, ticket });
    // In the same transaction, so that no crash can leave a parent waiting for a fork that has ended.
    if (thread.parentId !== null && isUnfinished(thread) && !UNFINISHED_STATES.includes(to)) {
      if (hearsFromForks(getThread(ctx, thread.parentId))) wakeThread(ctx, thread.parentId);
    }
  });
}

const HEARTBEAT_MS = 10 * SECOND;

/** Renews this host's lease. The threads of a host that has none are taken for lost. */
export function heartbeat(ctx: Context): void {
  const now = ctx.clock.now();
  if (Math.abs(now - (hostSeenAt(ctx, ctx.hostId) ?? 0)) >= HEARTBEAT_MS)
    markHostSeen(ctx, ctx.hostId, ctx.process.pid, now);
}

/** Makes sure that the thread runs again after this moment: in this host, unless `anywhere`. */
export function wakeThread(ctx: Context, id: string, where: 'here' | 'anywhere' = 'here'): void {
  ctx.store.transaction(() => {
    const { state } = getThread(ctx, id);
    if (where === 'here') heartbeat(ctx);
    if (state === 'running') {
      markWoken(ctx, id);
    } else if (state !== 'queued' && state !== 'suspended') {
      moveThread(ctx, id, 'queued', { attempts: 0 });
      setThreadHost(ctx, where === 'here' ? ctx.hostId : null, id);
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
