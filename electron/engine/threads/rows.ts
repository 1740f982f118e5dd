import { type Failure, ReverieError } from '#shared/errors.ts';
import { PRIORITY, type Thread } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import { type Context, newId, preview } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';

type ThreadRow = Omit<Thread, 'incognito' | 'failure'> & { incognito: number; failure: string | null };
type Editable = Pick<Thread, 'title' | 'scope' | 'capture' | 'folder' | 'closedAt'>;

export type NewThread = Pick<Thread, 'kind' | 'title'> &
  Partial<
    Editable &
      Pick<Thread, 'parentId' | 'origin' | 'importId' | 'externalId' | 'incognito' | 'job' | 'subjectId' | 'createdAt'>
  >;

const TITLE_CHARS = 120;
const COLUMNS = `id, kind, state, priority, parentId, title, scope, origin, importId, externalId, incognito, capture, folder,
  job, subjectId, failure, attempts, heldUntil, createdAt, updatedAt, closedAt`;

function fromRow(row: ThreadRow): Thread {
  return {
    ...row,
    incognito: row.incognito === 1,
    failure: row.failure === null ? null : (JSON.parse(row.failure) as Failure),
  };
}

/** `clause` is what follows WHERE. */
export function selectThreads(ctx: Context, clause: string, ...params: unknown[]): Thread[] {
  return ctx.store.all<ThreadRow>(`SELECT ${COLUMNS} FROM thread WHERE ${clause}`, ...params).map(fromRow);
}

export function findThread(ctx: Context, id: string): Thread | undefined {
  return selectThreads(ctx, 'id = ?', id)[0];
}

export function getThread(ctx: Context, id: string): Thread {
  const thread = findThread(ctx, id);
  if (!thread) throw new ReverieError('not-found', `There is no conversation or thread ${id}.`);
  return thread;
}

export function childrenOf(ctx: Context, id: string): Thread[] {
  return selectThreads(ctx, 'parentId = ? ORDER BY rowid', id);
}

/** A thread and all below it. */
export function familyOf(ctx: Context, id: string): Thread[] {
  return selectThreads(
    ctx,
    `id IN (WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT thread.id FROM thread JOIN family ON parentId = family.id)
            SELECT id FROM family) ORDER BY rowid`,
    id,
  );
}

/** From its parent up to the conversation. */
export function ancestorsOf(ctx: Context, thread: Thread): Thread[] {
  if (thread.parentId === null) return [];
  const parent = getThread(ctx, thread.parentId);
  return [parent, ...ancestorsOf(ctx, parent)];
}

/** It starts with nothing to do; `wakeThread` queues it. */
export function createThread(ctx: Context, fields: NewThread): Thread {
  const id = newId(ctx.random, 'thr');
  const createdAt = fields.createdAt ?? ctx.clock.now();
  ctx.store.insert('thread', {
    ...fields,
    id,
    state: 'done',
    hostId: ctx.hostId,
    priority: PRIORITY[fields.kind],
    title: preview(safeToStore(fields.title), TITLE_CHARS),
    origin: fields.origin ?? 'chat',
    incognito: Number(fields.incognito ?? false),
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
    ctx.store.run(
      'UPDATE thread SET title = ?, scope = ?, capture = ?, folder = ?, closedAt = ? WHERE id = ?',
      preview(safeToStore(title), TITLE_CHARS),
      scope,
      capture,
      folder,
      closedAt,
      id,
    );
    return getThread(ctx, id);
  });
}

export interface Place {
  position: number;
  scope: string | null;
  incognito: number;
}

/** The place of a thread's next message. A place is never given twice, even after its message is forgotten. */
export function takePlace(ctx: Context, id: string, at: Instant): Place {
  const place = ctx.store.get<Place>(
    `UPDATE thread SET nextPosition = nextPosition + 1, updatedAt = max(updatedAt, ?), closedAt = NULL WHERE id = ?
     RETURNING nextPosition - 1 AS position, scope, incognito`,
    at,
    id,
  );
  if (!place) throw new ReverieError('not-found', `There is no conversation ${id}.`);
  return place;
}
