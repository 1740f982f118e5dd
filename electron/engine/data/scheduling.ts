import type { ErrorCode } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { HOUR, type Instant } from '#shared/time.ts';
import { among, column, exists, type IdList, insert, rows, value, write } from './query.ts';

export interface Contender {
  id: string;
  priority: number;
  ticket: number;
  queuedAt: Instant;
  favoured: number;
}

/** A thread, and the run that holds it. */
export interface Lease {
  threadId: string;
  runId: number;
}

const CONTENDERS = 'SELECT id, priority, ticket, queuedAt, favoured, job FROM thread';

/** No hold is an hour long, so one that seems to be was made while the clock was wrong. */
const HELD = `coalesce(heldUntil, 0) BETWEEN @now + 1 AND @now + ${HOUR}`;

export const runningThreads = rows<Contender & { job: string | null }>(`${CONTENDERS} WHERE state = 'running'`);
/** This host's own; and of those that are no host's, any with `unowned`, and otherwise those that it has `awaited`. */
export const readyThreads = rows<
  Contender,
  [{ job: string | null; most: number; now: Instant; hostId: string; unowned: boolean; awaited: IdList }]
>(
  `${CONTENDERS} WHERE state IN ('queued', 'suspended') AND job IS @job AND NOT ${HELD}
     AND (hostId = @hostId OR (hostId IS NULL AND (@unowned OR id ${among('@awaited')}))) ORDER BY ticket LIMIT @most`,
);
/** Jobs that a failure holds back, or has ended. */
export const jobsSetBack = rows<Pick<Thread, 'id'> & { code: ErrorCode; ticket: number }>(
  `SELECT id, failure ->> 'code' AS code, ticket FROM thread
   WHERE state IN ('queued', 'failed') AND job IS NOT NULL AND failure IS NOT NULL`,
);

/** A ticket of null keeps its place in the queue. */
export const setThreadState = write<
  [Pick<Thread, 'id' | 'state' | 'failure' | 'heldUntil' | 'attempts'> & { now: Instant; ticket: number | null }]
>(
  `UPDATE thread SET state = @state, failure = @failure, heldUntil = @heldUntil, attempts = @attempts, runId = NULL,
     woken = 0, favoured = 0, queuedAt = @now, ticket = coalesce(@ticket, ticket),
     updatedAt = iif(kind = 'conversation', updatedAt, @now)
   WHERE id = @id`,
);
export const markWoken = write<[id: string]>('UPDATE thread SET woken = 1 WHERE id = ? AND NOT woken');
export const wasWoken = exists<[id: string]>('SELECT 1 FROM thread WHERE id = ? AND woken');
export const hostOfThread = value<string, [id: string]>('SELECT hostId FROM thread WHERE id = ?');
export const setThreadHost = write<[hostId: string | null, id: string]>('UPDATE thread SET hostId = ? WHERE id = ?');
export const unholdFor = write<[hostId: string | null, id: string]>(
  `UPDATE thread SET heldUntil = NULL, failure = NULL, hostId = ? WHERE id = ? AND state != 'running'`,
);

export const insertRun = insert<{ threadId: string; startedAt: Instant }>('thread_run');
export const endRunOf = write<[at: Instant, threadId: string]>(
  'UPDATE thread_run SET endedAt = ? WHERE id = (SELECT runId FROM thread WHERE id = ?)',
);
export const grantLease = write<[Lease & { hostId: string; favoured: number }]>(
  'UPDATE thread SET runId = @runId, hostId = @hostId, favoured = @favoured WHERE id = @threadId',
);
export const holdsLease = exists<[threadId: string, runId: number]>('SELECT 1 FROM thread WHERE id = ? AND runId = ?');
export const leasesOf = rows<Lease, [hostId: string]>(
  `SELECT id AS threadId, runId FROM thread WHERE state = 'running' AND hostId = ?`,
);

// Hosts: the processes that have the store open

export const hostSeenAt = value<Instant, [id: string]>('SELECT seenAt FROM host WHERE id = ?');
export const markHostSeen = write<[id: string, pid: number, at: Instant]>(
  'INSERT OR REPLACE INTO host VALUES (?, ?, ?)',
);
export const otherHosts = rows<{ id: string; pid: number; seenAt: Instant }, [id: string]>(
  'SELECT * FROM host WHERE id != ?',
);
export const deleteHost = write<[id: string]>('DELETE FROM host WHERE id = ?');
/** An incognito thread stays with its host: one that is no host's is erased. */
const TRANSFERABLE = `state IN ('queued', 'suspended') AND NOT incognito`;
export const otherHostsWithThreads = column<string, [id: string]>(
  `SELECT DISTINCT hostId FROM thread WHERE (state = 'running' OR ${TRANSFERABLE}) AND hostId != ?`,
);
export const disownThreads = write<[hostId: string]>(
  `UPDATE thread SET hostId = NULL WHERE ${TRANSFERABLE} AND hostId = ?`,
);
