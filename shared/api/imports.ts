import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { Id, Ids, Name } from '../memory.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

export const FORMAT_NAMES = {
  chatgpt: 'ChatGPT export',
  'claude-ai': 'Claude.ai export',
  'claude-code': 'Claude Code transcript',
  codex: 'Codex transcript',
  'open-webui': 'Open WebUI export',
  'gemini-takeout': 'Gemini activity',
  'gemini-cli': 'Gemini CLI transcript',
  cursor: 'Cursor chat',
  librechat: 'LibreChat export',
  'lm-studio': 'LM Studio chat',
  grok: 'Grok export',
  whatsapp: 'WhatsApp chat',
  slack: 'Slack export',
  'mcp-memory': 'MCP memory graph',
  mem0: 'mem0 export',
  messages: 'Plain messages',
  instructions: 'Project instructions',
  markdown: 'Markdown notes',
  notion: 'Notion pages',
  text: 'Plain text',
  pdf: 'PDF',
  docx: 'Word document',
} as const;
export type ImportFormat = keyof typeof FORMAT_NAMES;

export const DATE_ORDERS = ['dmy', 'mdy', 'ymd'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What the files cannot say for themselves. */
export const ReadOptions = z.object({
  /** Every text file is read in this, whatever it looks like. */
  encoding: z.string().trim().min(1).max(40).optional(),
  /** The user's names in chats between people. An empty list says that they are none of the speakers. */
  me: z.array(Name).max(100).optional(),
  /** For a date such as 01/02/2024, where its file does not settle the order. */
  dateOrder: z.enum(DATE_ORDERS).optional(),
});
export type ReadOptions = z.infer<typeof ReadOptions>;

/** An option that the files call for, with what the user needs in order to answer. */
export type ImportQuestion =
  | { option: 'me'; /** Those who said most come first. */ speakers: { name: string; messages: number }[] }
  | { option: 'dateOrder'; place: string; example: string };

/** Conversations, messages and memories count only what is new. */
export interface ImportCounts {
  conversations: number;
  messages: number;
  /** Proposed, not yet believed. */
  memories: number;
  /** Messages and memories that were imported before, whether or not they have been forgotten or rejected since. */
  duplicates: number;
  /** What was imported before and has changed: a turn that was rewound, a speaker who is you, a line gone from a note. */
  updated: number;
  /** Messages and memories in which a key or a token was masked. */
  secretsMasked: number;
}

export interface ImportReport extends ImportCounts {
  /** Null for a preview, and for an import that added nothing. */
  id: string | null;
  formats: ImportFormat[];
  /** `places` has the first few. */
  skipped: { reason: string; count: number; places: string[] }[];
  /** Each encoding other than UTF-8 that files were read in, with how many, and the first few. */
  encodings: { encoding: string; count: number; places: string[] }[];
  /** The options that the files call for, and that were not given. A preview has the questions in full. */
  unanswered: ImportQuestion['option'][];
  /** Files that were chosen along with others, and could not be read. */
  refused: Failure[];
  /** When the oldest and the newest of the new messages were said. */
  span: { firstAt: Instant; lastAt: Instant } | null;
}

export interface ImportPreview extends ImportReport {
  /** The first few of the new conversations and memories. */
  examples: { kind: 'conversation' | 'memory'; text: string }[];
  /** How a few of the files begin, so that a wrong encoding can be seen. Those that are not UTF-8 come first. */
  firstLines: { file: string; encoding: string; lines: string[] }[];
  questions: ImportQuestion[];
}

/** One whose process died is still `running`: it carries on when the app is next open. */
export type ImportState = 'running' | 'done' | 'cancelled' | 'failed';

export interface PastImport extends ImportReport {
  id: string;
  name: string;
  /** Running these again carries on with it, if it is unfinished. */
  paths: string[];
  scope: string | null;
  options: ReadOptions;
  watched: boolean;
  state: ImportState;
  failure: Failure | null;
  /** Its proposals that await a verdict. */
  pending: number;
  startedAt: Instant;
}

/** An import whose folders are watched. All that comes in later joins it. */
export interface WatchedImport extends Pick<PastImport, 'id' | 'name' | 'paths' | 'state' | 'failure'> {
  syncedAt: Instant | null;
  /** Files that have gone. What came from them stays until the user says otherwise. */
  deleted: { file: string; name: string }[];
}

export interface UsualFolder {
  app: string;
  path: string;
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

const Path = z.string().min(1).max(4096);

const Request = ReadOptions.extend({
  paths: z.array(Path).min(1).max(LIMITS.idsPerCall),
  /** Puts everything in this project, whatever the files say. */
  scope: Name.optional(),
  /** The paths are folders, whose new and changed files go on coming in. */
  watch: z.boolean().optional(),
  /** All that it adds is kept from every client. */
  private: z.boolean().optional(),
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
  'imports.watched': method(USER, z.object({}))
    .reads('memory', 'threads', 'imports')
    .returns<{ watched: WatchedImport[] }>(),
  /** What has come in stays. */
  'imports.unwatch': method(USER, z.object({ id: Id })).returns(),
  /** Answers for some of a watched folder's deleted files, or for all. Removing prunes memories, and can be undone. */
  'imports.settleDeleted': method(
    USER,
    z.object({ id: Id, files: Ids.optional(), decision: z.enum(['keep', 'remove']) }),
  ).returns<{ files: number; memories: number }>(),
  /** Looks for the folders of other assistants, and reads nothing in them. */
  'imports.usualFolders': method(USER, z.object({})).reads('machine').returns<{ folders: UsualFolder[] }>(),
  /** A path as it was typed, in full on the engine's machine: `~` is the home folder. */
  'imports.fullPath': method(USER, z.object({ path: Path })).returns<string>(),
};
