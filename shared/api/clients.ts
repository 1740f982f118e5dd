import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { type BlockPreview, Id, KnowledgeType, MemoryText, Name } from '../memory.ts';
import type { Instant } from '../time.ts';
import type { ClientName } from './connect.ts';
import { ANYONE, type Caller, method, USER } from './method.ts';

export const Grant = z.enum(['project', 'memories', 'everything']);
export type Grant = z.infer<typeof Grant>;

export const GRANT_MEANINGS: Record<Grant, string> = {
  project: 'the memories and conversations of the project that it works in',
  memories: 'its project, and the approved memories that hold everywhere',
  everything: 'every project and every conversation, but for what is private',
};

/** What a client says of itself with each call. */
export const Visitor = z.object({
  client: Name,
  /** `connect` named it. A bare `reverie mcp`, or a connection from before there were grants, names itself. */
  connected: z.boolean(),
  folder: z.string().max(4096).optional(),
});
export type Visitor = z.infer<typeof Visitor>;
export type Sender = Caller | Visitor;

export const UNNAMED_CLIENT = 'an MCP client';

const TITLES = new Map<string, string>(
  Object.entries({
    'claude-code': 'Claude Code',
    'claude-desktop': 'Claude Desktop',
    cursor: 'Cursor',
    codex: 'Codex',
  } satisfies Record<ClientName, string>),
);

export function titleOfClient(id: string): string {
  return TITLES.get(id) ?? id;
}

export interface ClientSummary {
  id: string;
  title: string;
  /** Its settings name Reverie. One that was set up by hand is known only by its calls. */
  connected: boolean;
  grant: Grant;
  /** The user chose the grant. */
  chosen: boolean;
  seenAt: Instant | null;
  receipts: number;
}

export interface ClientList {
  clients: ClientSummary[];
  /** Those that read everything without the user having chosen it, until the suggestion has been answered. */
  toNarrow: string[];
}

export interface GrantPreview {
  reads: Record<'memories' | 'notes' | 'messages' | 'proposals', number>;
  outOf: GrantPreview['reads'];
  /** The newest. */
  memories: BlockPreview[];
}

export interface Receipt {
  seq: number;
  client: string;
  at: Instant;
  method: string;
  /** The project that the client was working in. */
  scope: string | null;
  /** Of blocks and proposals. */
  ids: string[];
  /** How many more it was given, which are gone now. */
  forgotten: number;
  /** The first of them as they are today. The receipt itself holds no text. */
  blocks: BlockPreview[];
}

const OCCASIONS = new Map([
  ['hooks.start', 'session start'],
  ['hooks.prompt', 'prompt'],
  ['hooks.tool', 'failed tool'],
  ['recall.search', 'recall'],
  ['pages.show', 'page'],
  ['proposals.list', 'proposals'],
]);

export function occasionOf({ method }: Pick<Receipt, 'method'>): string {
  return OCCASIONS.get(method) ?? method.replace(/^\w+\./, '');
}

export interface Recipient {
  client: string;
  title: string;
  times: number;
  lastAt: Instant;
}

export const LogQuery = z.object({
  client: Name.optional(),
  /** A receipt's `seq`, for the page after it. */
  before: z.int().optional(),
  limit: z.int().min(1).max(1000).default(50),
});

/** A coding agent's conversation, and the folder that it works in. */
const Session = z.object({ sessionId: Id, cwd: z.string().max(4096).optional() });
export type Session = z.infer<typeof Session>;

export const OutsideProposal = z.object({
  text: MemoryText.describe("One statement that stands on its own, in the user's language, with absolute dates"),
  excerpt: MemoryText.describe(
    'The part of the conversation or file that it comes from, word for word. The user reads it when reviewing.',
  ),
  type: KnowledgeType.default('fact'),
  scope: Name.optional().describe(
    "The project that it holds in, by its folder's name. Leave it out if it holds everywhere.",
  ),
  reason: MemoryText.optional().describe('Why it is worth keeping'),
});

export interface Queued {
  outcome: 'proposed' | 'pending' | 'known' | 'rejected-before';
  /** The proposal, or the memory that is already `known`. */
  id: string;
}

export const clientsMethods = {
  'clients.grant': method(USER, z.object({ client: Name, grant: Grant })).returns<{ client: string; grant: Grant }>(),
  /** What a client would read with a grant, while it works in a project or in none. */
  'clients.preview': method(USER, z.object({ client: Name, grant: Grant, scope: Name.optional() }))
    .reads('memory', 'proposals')
    .returns<GrantPreview>(),
  /** Newest first. */
  'clients.log': method(USER, LogQuery).reads('clients', 'memory').returns<{ receipts: Receipt[] }>(),
  'clients.whoHad': method(USER, z.object({ id: Id }))
    .reads('clients')
    .returns<Recipient[]>(),
  /** Gives these clients the grant `memories`. With them or with none, the suggestion is not made again. */
  'clients.answerSuggestion': method(USER, z.object({ narrow: z.array(Name).max(100) })).returns(),

  /** Says that an outside client is in use. */
  'clients.wake': method(ANYONE, z.object({})).returns(),
  'clients.propose': method(ANYONE, OutsideProposal.extend({ client: Name })).returns<Queued>(),
  'clients.proposePrune': method(
    ANYONE,
    z.object({ id: Id, reason: MemoryText.optional(), client: Name }),
  ).returns<Queued>(),

  /** Core, where the last work stopped and the project's memory, as text for a conversation that is starting. */
  'hooks.start': method(ANYONE, Session).returns<string>(),
  'hooks.prompt': method(ANYONE, Session.extend({ prompt: z.string().max(LIMITS.cueChars) })).returns<string>(),
  /** A failure is noted as a retry and answered with its known fix. The same command succeeding settles it. */
  'hooks.tool': method(
    ANYONE,
    Session.extend({
      tool: Name,
      detail: z.string().max(LIMITS.cueChars),
      error: z.string().max(LIMITS.cueChars).nullable(),
    }),
  ).returns<string | null>(),
  'hooks.transcript': method(
    ANYONE,
    Session.extend({
      path: z.string().min(1).max(4096),
      ended: z.boolean(),
      /** What the hook itself was told: the turn's last words, a subagent's report, or a compaction's summary. */
      said: z
        .object({ kind: z.enum(['answer', 'report', 'summary']), text: z.string(), by: Name.optional() })
        .optional(),
    }),
  ).returns<{ added: number }>(),
};
