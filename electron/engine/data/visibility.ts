import type { Grant } from '#shared/api/clients.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Role } from '#shared/providers.ts';
import type { Thread } from '#shared/thread.ts';

/** Who a read is for. */
export interface Audience {
  /** `bookkeeping` is a rule of the engine's own, such as the gate: what it reads goes to no model and no client. */
  kind: 'user' | 'bookkeeping' | 'chat' | 'job' | 'client';
  /** The project that it is in, if any. */
  scope: string | null;
  /** The thread that it speaks in, or works on. */
  threadId: string | null;
  /** One that `roams` reads every project while it is in none. Any other then reads no project. */
  client?: { id: string; grant: Grant; roams: boolean };
  /** Leaves out each import that the user has not let a model read, but for its own thread. */
  needsConsent?: boolean;
  /** Of a job that uses only this role's model. */
  role?: Role;
}

export const THE_USER: Audience = { kind: 'user', scope: null, threadId: null };
export const BOOKKEEPING: Audience = { kind: 'bookkeeping', scope: null, threadId: null };
/** A job that looks over every project, and shows no model what it reads. */
export const JOB_WITHOUT_MODEL: Audience = { kind: 'job', scope: null, threadId: null };
/** A job that looks over every project, as a dream does. */
export const ANY_JOB: Audience = { ...JOB_WITHOUT_MODEL, needsConsent: true };

export function chatIn({ id, scope }: Pick<Thread, 'id' | 'scope'>): Audience {
  return { kind: 'chat', scope, threadId: id };
}

export function jobIn({ id, scope }: Pick<Thread, 'id' | 'scope'>): Audience {
  return { kind: 'job', scope, threadId: id, needsConsent: true, role: 'consolidation' };
}

export function clientIn(client: NonNullable<Audience['client']>, scope: string | null): Audience {
  return { kind: 'client', scope, threadId: null, client };
}

/** For each table, a condition on a row of it. A block is called `seen`, and any other row `whole`. */
type Rule = Record<'memory_block' | 'block_version' | 'edge' | 'proposal' | 'thread', string>;

const inReach = (scope: string): string => `(@seenRoams OR ${scope} IS NULL OR ${scope} IS @seenScope)`;
const inProject = (scope: string): string => `coalesce(${scope} = @seenScope, FALSE)`;
const DRAFT_SCOPE = `change ->> '$.draft.scope'`;
/** Where the user's unsaved edit would put it. */
const EDITS_IN_REACH = `NOT EXISTS (SELECT 1 FROM json_each(edits) WHERE NOT ${inReach(`value ->> 'scope'`)})`;

function allSeen(table: 'proposal_target' | 'proposal_source', seen: string): string {
  return `NOT EXISTS (SELECT 1 FROM ${table} CROSS JOIN memory_block AS seen ON seen.id = blockId
    WHERE proposalId = whole.id AND NOT ${seen})`;
}

/** An edge or a proposal is hidden with any block that it is about. */
function ruleOf(seen: string, { proposal = inReach(DRAFT_SCOPE), ...rest }: Partial<Rule> = {}): Rule {
  return {
    memory_block: seen,
    block_version: inReach('whole.scope'),
    thread: inReach('whole.scope'),
    edge: `NOT EXISTS (SELECT 1 FROM memory_block AS seen WHERE seen.id IN (fromId, toId) AND NOT ${seen})`,
    // A change to a page names it, whoever may know of it, so those are for the user alone.
    proposal: `whole.kind != 'page' AND ${proposal} AND ${allSeen('proposal_target', seen)}`,
    ...rest,
  };
}

const LISTED = `seen.status != 'unlisted'`;

/** All of its own thread; and of the rest, what is listed and holds everywhere or in its project. */
const IN_REVERIE = `(${LISTED} AND ${inReach('seen.scope')} OR coalesce(seen.threadId = @seenThread, FALSE))`;

/**
 * What was approved, or came from no import, or lies in a conversation that the choice for its newest import covers.
 * Carrying an imported conversation on in the chat is a choice too, since a model has to read it to answer.
 */
const CONSENTED = `((seen.importId IS NULL AND seen.level != 'episode') OR seen.tier = 'ltm'
  OR coalesce(seen.threadId = @seenThread, FALSE) OR coalesce((
    SELECT last.origin = 'chat' OR coalesce(last.importId, imported.importId) IS NULL OR EXISTS (
      SELECT 1 FROM import_choice AS chosen
      WHERE chosen.importId = coalesce(last.importId, imported.importId) AND withModel AND imported.updatedAt >= since
        AND NOT (onlyHere AND @seenElsewhere))
    FROM memory_block AS last CROSS JOIN thread AS imported ON imported.id = last.threadId
    WHERE last.threadId = seen.threadId AND last.level = 'message' ORDER BY last.position DESC LIMIT 1), TRUE))`;

const WITH_CONSENT = ruleOf(`(${IN_REVERIE} AND ${CONSENTED})`, {
  proposal: `${inReach(DRAFT_SCOPE)} AND ${allSeen('proposal_source', CONSENTED)}`,
});

export const isPrivate = (id: string): string => `EXISTS (SELECT 1 FROM private WHERE private.id = ${id})`;

/** For a model elsewhere. Its own thread stays whole, and `callModel` refuses it that if any of it is private. */
function withoutPrivate(rule: Rule): Rule {
  const open = (id: string, thread: string): string =>
    `(NOT ${isPrivate(id)} OR coalesce(${thread} = @seenThread, FALSE))`;
  const also = ruleOf(open('seen.id', 'seen.threadId'), { proposal: open('whole.id', 'whole.threadId') });
  return {
    ...rule,
    memory_block: `${rule.memory_block} AND ${also.memory_block}`,
    edge: `${rule.edge} AND ${also.edge} AND NOT ${isPrivate('whole.proposalId')}`,
    proposal: `${rule.proposal} AND ${also.proposal}`,
    thread: `${rule.thread} AND ${open(`'in:' || whole.id`, 'whole.id')}`,
  };
}

/** Every client's rule is made here, so a condition that is added to `seen` holds for all of them, on every table. */
function forClient(granted: string, { proposal, ...rest }: Pick<Rule, 'proposal' | 'block_version' | 'thread'>): Rule {
  const seen = `(${LISTED} AND (${granted}) AND NOT ${isPrivate('seen.id')})`;
  return ruleOf(seen, {
    ...rest,
    edge: `${ruleOf(seen).edge} AND NOT ${isPrivate('whole.proposalId')}`,
    proposal: `(${proposal}) AND NOT ${isPrivate('whole.id')} AND NOT ${isPrivate(`change ->> '$.loopId'`)}
      AND ${EDITS_IN_REACH} AND ${allSeen('proposal_source', seen)}`,
    // A title or a handover may tell of any of a thread's messages.
    thread: `NOT incognito AND NOT ${isPrivate(`'in:' || whole.id`)} AND ${rest.thread}`,
  });
}

/** So that a client which is in no project can read its own notes back. */
const OWN = `seen.origin = 'mcp' AND seen.madeBy IS @seenClient AND seen.scope IS NULL AND @seenScope IS NULL`;
const approvedEverywhere = (row: string): string =>
  `${row}.scope IS NULL AND ${row}.tier = 'ltm' AND ${row}.status IN ('active', 'superseded')`;

const OF_ITS_PROJECT = {
  thread: inProject('whole.scope'),
  proposal: `${inProject(DRAFT_SCOPE)} OR (${DRAFT_SCOPE} IS NULL AND (whole.origin = 'mcp' AND whole.madeBy = @seenClient
    OR EXISTS (SELECT 1 FROM proposal_target CROSS JOIN memory_block AS seen ON seen.id = blockId
      WHERE proposalId = whole.id AND ${inProject('seen.scope')})))`,
};

const GRANTED: Record<Grant, Rule> = {
  project: forClient(`${inProject('seen.scope')} OR ${OWN}`, {
    ...OF_ITS_PROJECT,
    block_version: inProject('whole.scope'),
  }),
  memories: forClient(`${inProject('seen.scope')} OR ${OWN} OR ${approvedEverywhere('seen')}`, {
    ...OF_ITS_PROJECT,
    block_version: `${inProject('whole.scope')} OR ${approvedEverywhere('whole')}`,
  }),
  everything: forClient(inReach('seen.scope'), {
    proposal: inReach(DRAFT_SCOPE),
    block_version: inReach('whole.scope'),
    thread: inReach('whole.scope'),
  }),
};

export interface Filter {
  /** Writes out each `visible(TABLE)` in a query. */
  narrow: (sql: string) => string;
  params: Record<
    'seenScope' | 'seenThread' | 'seenClient' | 'seenRoams' | 'seenElsewhere',
    string | number | null
  > | null;
}

const VISIBLE = /\bvisible\((memory_block|block_version|edge|proposal|thread)\)/g;

function narrowing(rule: Rule): Filter['narrow'] {
  return (sql) =>
    sql.replace(VISIBLE, (_, table: keyof Rule) => {
      const alias = table === 'memory_block' ? 'seen' : 'whole';
      return `(SELECT * FROM ${table} AS ${alias} WHERE ${rule[table]})`;
    });
}

const NARROW = {
  not: (sql: string): string => sql.replace(VISIBLE, '$1'),
  inReverie: narrowing(ruleOf(IN_REVERIE)),
  consented: narrowing(WITH_CONSENT),
  project: narrowing(GRANTED.project),
  memories: narrowing(GRANTED.memories),
  everything: narrowing(GRANTED.everything),
};

const NARROW_PUBLIC = {
  ...NARROW,
  inReverie: narrowing(withoutPrivate(ruleOf(IN_REVERIE))),
  consented: narrowing(withoutPrivate(WITH_CONSENT)),
};

export function readsEveryProject({ scope, client }: Audience): boolean {
  return scope === null && (client?.roams ?? true);
}

/** The one rule for who sees what. */
export function filterFor(audience: Audience, hidesPrivate = false, hidesLocalImports = false): Filter {
  const { kind, scope, threadId, client, needsConsent } = audience;
  if (scope === null && (kind === 'user' || kind === 'bookkeeping')) return { narrow: NARROW.not, params: null };
  return {
    narrow: (hidesPrivate ? NARROW_PUBLIC : NARROW)[client?.grant ?? (needsConsent ? 'consented' : 'inReverie')],
    params: {
      seenScope: scope,
      seenThread: threadId,
      seenClient: client?.id ?? null,
      seenRoams: Number(readsEveryProject(audience)),
      seenElsewhere: Number(hidesLocalImports),
    },
  };
}

/** A client that is kept to its project writes there. The refusal is the same whether or not the other one exists. */
export function scopeToWrite({ client, scope }: Audience, asked: string | undefined): string | null {
  if (client && asked !== undefined && asked !== scope)
    throw new ReverieError(
      'forbidden',
      'This client keeps notes only in the project that it works in. Leave out "scope".',
    );
  return scope;
}

/** False where the rule hides every block of this kind that is in no project. It lets a search pass over them unread. */
export function mayReadUnscoped({ client, scope }: Audience, { level, tier }: Pick<Block, 'level' | 'tier'>): boolean {
  if (!client || client.grant === 'everything') return true;
  return tier === 'ltm' ? client.grant === 'memories' : level === 'knowledge' && scope === null;
}
