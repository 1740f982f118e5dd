import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { Id, Name } from '../memory.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

export const FORMAT_NAMES = {
  chatgpt: 'ChatGPT export',
  'claude-ai': 'Claude.ai export',
  'claude-code': 'Claude Code transcript',
  codex: 'Codex transcript',
  'mcp-memory': 'MCP memory graph',
  mem0: 'mem0 export',
  messages: 'Plain messages',
  instructions: 'Project instructions',
  markdown: 'Markdown notes',
} as const;
export type ImportFormat = keyof typeof FORMAT_NAMES;

/** Conversations, messages and memories count only what is new. */
export interface ImportCounts {
  conversations: number;
  messages: number;
  /** Proposed, not yet believed. */
  memories: number;
  /** Messages and memories that were imported before, whether or not they have been forgotten or rejected since. */
  duplicates: number;
  /** Messages and memories in which a key or a token was masked. */
  secretsMasked: number;
}

export interface ImportReport extends ImportCounts {
  /** Null for a preview, and for an import that added nothing. */
  id: string | null;
  formats: ImportFormat[];
  /** `places` has the first few. */
  skipped: { reason: string; count: number; places: string[] }[];
  /** Files that were chosen along with others, and could not be read. */
  refused: Failure[];
  /** When the oldest and the newest of the new messages were said. */
  span: { firstAt: Instant; lastAt: Instant } | null;
}

export interface ImportPreview extends ImportReport {
  /** The first few of the new conversations and memories. */
  examples: { kind: 'conversation' | 'memory'; text: string }[];
}

/** One whose process died is still `running`: it carries on when the app is next open. */
export type ImportState = 'running' | 'done' | 'cancelled' | 'failed';

export interface PastImport extends ImportReport {
  id: string;
  name: string;
  /** Running these again carries on with it, if it is unfinished. */
  paths: string[];
  scope: string | null;
  state: ImportState;
  failure: Failure | null;
  /** Its proposals that await a verdict. */
  pending: number;
  startedAt: Instant;
}

export interface ImportsEvent {
  type: 'imports.progress';
  /** The caller's own tag for this call. */
  ticket: string | null;
  file: string;
  /** From 0 to 1, by bytes read. */
  share: number;
  counts: ImportCounts;
}

const Request = z.object({
  paths: z.array(z.string().min(1).max(4096)).min(1).max(LIMITS.idsPerCall),
  /** Puts everything in this project, whatever the files say. */
  scope: Name.optional(),
  ticket: Id.optional(),
});
export type ImportRequest = z.infer<typeof Request>;

export const importsMethods = {
  /** Reads everything and stores nothing. */
  'imports.preview': method(USER, Request).returns<ImportPreview>(),
  /** Aborting the call cancels the import, and keeps what has been added. */
  'imports.run': method(USER, Request).returns<ImportReport>(),
  'imports.cancel': method(USER, z.object({ id: Id })).returns(),
  'imports.list': method(USER, z.object({}))
    .reads('memory', 'proposals', 'threads', 'imports')
    .returns<{ imports: PastImport[] }>(),
  /** Approves all of its pending proposals. */
  'imports.approve': method(USER, z.object({ id: Id })).returns<{ approved: number }>(),
  /** Removes all that it added. Unlike forgetting, this lets the same files be imported again. */
  'imports.undo': method(USER, z.object({ id: Id })).returns(),
};
