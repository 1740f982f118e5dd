import type { Caller } from '#shared/api/method.ts';
import type { Thread } from '#shared/thread.ts';

/** Who a read is for. */
export interface Audience {
  /** `bookkeeping` is a rule of the engine's own, such as the gate: what it reads goes to no model and no client. */
  kind: 'user' | 'bookkeeping' | 'chat' | 'job' | 'client';
  /** The project that it is in, if any. */
  scope: string | null;
  /** The thread that it speaks in, or works on. */
  threadId: string | null;
}

export const THE_USER: Audience = { kind: 'user', scope: null, threadId: null };
export const BOOKKEEPING: Audience = { kind: 'bookkeeping', scope: null, threadId: null };
/** A job that looks over every project, as a dream does. */
export const ANY_JOB: Audience = { kind: 'job', scope: null, threadId: null };

export function chatIn({ id, scope }: Pick<Thread, 'id' | 'scope'>): Audience {
  return { kind: 'chat', scope, threadId: id };
}

export function jobIn({ id, scope }: Pick<Thread, 'id' | 'scope'>): Audience {
  return { kind: 'job', scope, threadId: id };
}

export function callerIn(caller: Caller, scope: string | null = null): Audience {
  return { kind: caller === 'agent' ? 'chat' : caller, scope, threadId: null };
}

/** All of its own thread; and of the rest, what is listed and holds everywhere or in its project. */
const SEEN = `(seen.status != 'unlisted' AND (@seenScope IS NULL OR seen.scope IS NULL OR seen.scope = @seenScope)
  OR coalesce(seen.threadId = @seenThread, FALSE))`;

/** An edge or a proposal is hidden with any block that it is about. */
const CONDITIONS = {
  memory_block: SEEN,
  edge: `NOT EXISTS (SELECT 1 FROM memory_block AS seen WHERE seen.id IN (fromId, toId) AND NOT ${SEEN})`,
  proposal: `coalesce(change ->> '$.draft.scope' = @seenScope, TRUE) AND NOT EXISTS (
    SELECT 1 FROM proposal_target CROSS JOIN memory_block AS seen ON seen.id = blockId
    WHERE proposalId = whole.id AND NOT ${SEEN})`,
};

export interface Filter {
  /** Writes out each `visible(TABLE)` in a query. */
  narrow: (sql: string) => string;
  params: { seenScope: string | null; seenThread: string | null } | null;
}

const VISIBLE = /\bvisible\((memory_block|edge|proposal)\)/g;
const asItIs = (sql: string): string => sql.replace(VISIBLE, '$1');
const narrowed = (sql: string): string =>
  sql.replace(VISIBLE, (_, table: keyof typeof CONDITIONS) => {
    const alias = table === 'memory_block' ? 'seen' : 'whole';
    return `(SELECT * FROM ${table} AS ${alias} WHERE ${CONDITIONS[table]})`;
  });

/** The one rule for who sees what. */
export function filterFor({ kind, scope, threadId }: Audience): Filter {
  const seesAll = scope === null && (kind === 'user' || kind === 'bookkeeping');
  return seesAll
    ? { narrow: asItIs, params: null }
    : { narrow: narrowed, params: { seenScope: scope, seenThread: threadId } };
}
