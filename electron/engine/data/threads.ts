import type { ThreadsOverview } from '#shared/api/threads.ts';
import { ReverieError } from '#shared/errors.ts';
import { type Thread, UNFINISHED_STATES } from '#shared/thread.ts';
import type { Instant } from '#shared/time.ts';
import { hasTable } from './connection.ts';
import {
  among,
  amount,
  column,
  exists,
  folded,
  type IdList,
  insert,
  type Query,
  row,
  rows,
  value,
  write,
} from './query.ts';
import { TABLES } from './registry.ts';
import type { WithStore } from './store.ts';
import { type Audience, isPrivate } from './visibility.ts';

const THREADS = `SELECT id, kind, state, priority, parentId, title, scope, origin, importId, externalId, incognito, capture,
  folder, job, subjectId, failure, attempts, heldUntil, createdAt, updatedAt, closedAt FROM thread`;
const UNFINISHED = `state IN ('${UNFINISHED_STATES.join("', '")}')`;
const ENCODINGS = { incognito: 'boolean', failure: 'json' } as const;

function threads<Args extends unknown[] = []>(condition: string): Query<Args, Thread[]> {
  return rows<Thread, Args>(`${THREADS} WHERE ${condition}`, ENCODINGS);
}

export const findThread = row<Thread, [id: string]>(`${THREADS} WHERE id = ?`, ENCODINGS);
export const findJobThread = row<Thread, [job: string, subjectId: string]>(
  `${THREADS} WHERE job = ? AND subjectId = ?`,
  ENCODINGS,
);

/** Null where the audience may not see the thread as a whole, though it may see some of its messages. */
export const titleOf = value<string, [Audience, id: string | null]>('SELECT title FROM visible(thread) WHERE id = ?');

export function findThreads(ctx: WithStore, ids: Iterable<string>): Thread[] {
  return [...ids].flatMap((id) => findThread(ctx, id) ?? []);
}

export function getThread(ctx: WithStore, id: string): Thread {
  const thread = findThread(ctx, id);
  if (!thread)
    throw new ReverieError('not-found', 'There is no such conversation or thread. It may have been forgotten.');
  return thread;
}

export const childrenOf = threads<[id: string]>('parentId = ? ORDER BY rowid');
/** A thread and all below it. */
export const familyOf = threads<[id: string]>(
  `id IN (WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT thread.id FROM family CROSS JOIN thread ON parentId = family.id)
     SELECT id FROM family) ORDER BY rowid`,
);

/** From its parent up to the conversation. */
export function ancestorsOf(ctx: WithStore, thread: Thread): Thread[] {
  if (thread.parentId === null) return [];
  const parent = getThread(ctx, thread.parentId);
  return [parent, ...ancestorsOf(ctx, parent)];
}

/** The conversation above a fork; any other thread is its own. */
export function rootOf(ctx: WithStore, thread: Thread): Thread {
  return ancestorsOf(ctx, thread).at(-1) ?? thread;
}

export const insertThread = insert<Partial<Thread> & { hostId: string }>('thread');
export const deleteThread = write<[id: string]>('DELETE FROM thread WHERE id = ?');
export type Editable = Pick<Thread, 'title' | 'scope' | 'capture' | 'folder' | 'closedAt'>;
export const editThread = write<[Editable & { id: string }]>(
  'UPDATE thread SET title = @title, scope = @scope, capture = @capture, folder = @folder, closedAt = @closedAt WHERE id = @id',
);
/** The place of a thread's next message. A place is never given twice, even after its message is forgotten. */
export const takePlace = row<Pick<Thread, 'scope' | 'incognito'> & { position: number }, [at: Instant, id: string]>(
  `UPDATE thread SET nextPosition = nextPosition + 1, updatedAt = max(updatedAt, ?), closedAt = NULL WHERE id = ?
   RETURNING nextPosition - 1 AS position, scope, incognito`,
  { incognito: 'boolean' },
);
/** The position that a thread's next message will have. */
export const endOf = amount<[id: string]>('SELECT nextPosition FROM thread WHERE id = ?');

// Conversations

export const recentConversations = threads<[limit: number]>(
  `kind = 'conversation' AND id NOT IN (SELECT threadId FROM shelved) ORDER BY updatedAt DESC, rowid DESC LIMIT ?`,
);
export const countConversations = amount(`SELECT count(*) FROM thread WHERE kind = 'conversation'`);
export const conversationsTitled = column<string, [words: string]>(
  `SELECT id FROM thread WHERE kind = 'conversation' AND instr(${folded('title')}, fold(?)) ORDER BY updatedAt DESC`,
);
export const recentChats = threads<[{ since: Instant; scope: string | null; limit: number }]>(
  `kind = 'conversation' AND updatedAt > @since AND origin = 'chat' AND NOT incognito AND nextPosition > 0
   AND NOT ${isPrivate('thread.id')} AND scope IS @scope ORDER BY updatedAt DESC, rowid DESC LIMIT @limit`,
);
export const excerptThreads = threads<[client: string, scope: string | null]>(
  `kind = 'conversation' AND origin = 'mcp' AND externalId = ? AND scope IS ?`,
);
export const threadOfSession = value<string, [id: string]>('SELECT threadId FROM client_session WHERE id = ?');
export const setSessionThread = write<[id: string, threadId: string]>(
  'INSERT OR REPLACE INTO client_session VALUES (?, ?)',
);
/** The folder of a conversation that a proposal came from, or of another in its project. */
export const folderBehind = value<string, [Audience, scope: string | null, proposalId: string]>(
  `SELECT folder FROM thread WHERE kind = 'conversation' AND folder IS NOT NULL AND NOT incognito AND (scope = ? OR id IN (
     SELECT threadId FROM proposal_source CROSS JOIN visible(memory_block) AS block ON block.id = blockId WHERE proposalId = ?))
   ORDER BY updatedAt DESC LIMIT 1`,
);

// What is at work

/** The threads with which an audience shares titles, broadcasts and working memory: those in its project, or like it in none. Private ones keep to each other. */
export const PEERS = `thread.scope IS @scope AND NOT thread.incognito AND ${isPrivate('thread.id')} = ${isPrivate('@threadId')}`;

export const unfinishedPeers = threads<[Audience]>(`${UNFINISHED} AND job IS NULL AND ${PEERS}`);
/** Newest first, with those that have failed. */
export const openJobsNamed = threads<[jobs: IdList]>(
  `(${UNFINISHED} OR state = 'failed') AND job ${among()} ORDER BY updatedAt DESC`,
);
/**
 * Newest first. An import has a view of its own, and a later dream, or the indexing for a later model, takes the place
 * of an earlier one.
 */
export const jobsInTrouble = threads(
  `state IN ('queued', 'failed') AND failure IS NOT NULL AND job != 'import' AND NOT (job IN ('dream', 'embed')
     AND EXISTS (SELECT 1 FROM thread AS later WHERE later.job = thread.job AND later.rowid > thread.rowid))
   ORDER BY updatedAt DESC`,
);
export const activeSince = threads<[since: Instant, limit: number]>(
  `${UNFINISHED} OR state = 'failed' OR id IN (SELECT threadId FROM thread_run WHERE endedAt >= ?)
   ORDER BY state = 'running' DESC, priority DESC, updatedAt DESC LIMIT ?`,
);
export const runsSince = rows<ThreadsOverview['runs'][number], [since: Instant, limit: number]>(
  'SELECT threadId, startedAt, endedAt FROM thread_run WHERE endedAt >= ? OR endedAt IS NULL ORDER BY +id DESC LIMIT ?',
);
export const queueOfThreads = column<string, [now: Instant]>(
  `SELECT id FROM thread WHERE state IN ('queued', 'suspended') ORDER BY coalesce(heldUntil, 0) > ?, priority DESC, ticket`,
);
export const isReplying = exists(`SELECT 1 FROM thread WHERE state = 'running' AND job IS NULL`);
export const lastRepliedAt = amount(
  `SELECT endedAt FROM thread_run CROSS JOIN thread ON thread.id = threadId WHERE job IS NULL AND endedAt IS NOT NULL ORDER BY endedAt DESC LIMIT 1`,
);
export const dropRunsBefore = write<[at: Instant, spared: number]>(
  'DELETE FROM thread_run WHERE endedAt < ? AND id <= (SELECT max(id) FROM thread_run) - ?',
);

// Incognito

const INCOGNITO = `SELECT id FROM thread WHERE incognito AND kind = 'conversation'`;
export const incognitoChats = column<string>(INCOGNITO);
export const incognitoChatsIn = column<string, [hostId: string]>(`${INCOGNITO} AND hostId = ?`);
/** Those of a host that is gone. */
export const abandonedIncognitoChats = column<string, [hostId: string]>(
  `${INCOGNITO} AND hostId IS NOT ? AND coalesce(hostId, '') NOT IN (SELECT id FROM host)`,
);

/** Does with each table what the registry says, for a conversation and its forks. An older copy may lack a table. */
export function eraseIncognitoRows(ctx: WithStore, threadId: string): void {
  const ids = familyOf(ctx, threadId).map(({ id }) => id);
  for (const [name, { incognito }] of Object.entries(TABLES)) {
    if (typeof incognito === 'string' || !hasTable(ctx, name)) continue;
    const sql =
      'erase' in incognito
        ? `DELETE FROM "${name}" WHERE ${incognito.erase} ${among()}`
        : `UPDATE "${name}" SET ${incognito.unlink} = NULL WHERE ${incognito.unlink} ${among()}`;
    write<[IdList]>(sql)(ctx, ids);
  }
}
