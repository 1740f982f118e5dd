import { z } from 'zod';
import { Id } from '../memory.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

export const ServerName = z
  .string()
  .trim()
  .min(1, 'A server needs a name.')
  .max(80)
  .regex(/^\P{C}*$/u, 'It holds a character that cannot be shown.');

const Word = z
  .string()
  .max(20_000)
  .regex(/^[^\0]*$/, 'It holds a NUL.');
/** People write a port or a flag without quotes. */
const Value = z.union([Word, z.number(), z.boolean()], 'It must be text.').transform(String);
/** How long it may take to answer a call. */
const TimeoutSeconds = z.number().min(1).max(3600).default(120);

export const CommandServer = z.object({
  command: Word.trim().min(1, 'It is empty.'),
  args: z.array(Value).max(200).default([]),
  env: z.record(z.string().regex(/^[^=\s\0]+$/), Value, 'Each needs a name with no space or "=" in it.').default({}),
  cwd: Word.optional(),
  timeoutSeconds: TimeoutSeconds,
});

export const UrlServer = z.object({
  url: Word.trim().regex(/^(https?:\/\/\S|\$\{)/i, 'It must begin with https:// or http://.'),
  headers: z.record(z.string().regex(/^[\w-]+$/), Value, 'Each needs a name such as Authorization.').default({}),
  /** It speaks the older transport, of server-sent events. */
  sse: z.boolean().default(false),
  timeoutSeconds: TimeoutSeconds,
});

/** How to reach an MCP server. It may hold secrets, so no method ever gives one back. */
export const ServerDefinition = z.union([CommandServer, UrlServer]);
export type ServerDefinition = z.output<typeof ServerDefinition>;

export const Permission = z.enum(['ask', 'always', 'off']);
export type Permission = z.output<typeof Permission>;

export interface ToolServer {
  name: string;
  kind: 'command' | 'url';
  /** Its command line or address, without secrets. */
  target: string;
  /** The names of its variables or headers. */
  secrets: string[];
  enabled: boolean;
  /** As it last listed them. */
  tools: { name: string; description: string; permission: Permission }[];
  /** Why it could not be reached, the last time that was tried. */
  problem: string | null;
}

/** Why a call asks even if its tool is always allowed. */
export type Caution = 'incognito' | 'private' | 'borrowed' | 'repeat';

const CAUTIONS: Record<Caution, string> = {
  incognito: 'This chat is incognito, but the server may keep what it is sent.',
  private: 'This chat is private, but the server may keep what it is sent.',
  borrowed: 'This would send words from something that you keep private',
  repeat: 'This tool may have been run for this message already, so this could do the same thing twice.',
};

export const Verdict = z.enum(['once', 'always', 'no']);
export type Verdict = z.output<typeof Verdict>;

/** A call that waits for the user's answer. */
export interface Approval {
  id: string;
  /** The conversation or fork that wants it. */
  threadId: string;
  threadTitle: string;
  conversationId: string;
  server: string;
  tool: string;
  /** Exactly what would be sent. */
  arguments: Record<string, unknown>;
  caution: Caution | null;
  /** The words that a `borrowed` caution is about. */
  privateWords: string[];
  askedAt: Instant;
}

const WORDS_NAMED = 8;

export function cautionInWords({ caution, privateWords }: Approval): string | null {
  if (caution !== 'borrowed') return caution && CAUTIONS[caution];
  const named = privateWords.slice(0, WORDS_NAMED).map((word) => `“${word}”`);
  if (privateWords.length > WORDS_NAMED) named.push('and more');
  return `${CAUTIONS.borrowed}${named.length > 0 ? `: ${named.join(', ')}` : ''}.`;
}

export const AWAITING_VERDICT = 'Waiting for your answer';

/** What a step shows beside its one line. Long texts are cut. */
export interface StepDetail {
  /** Set for another program's tool, which the step's `tool` then names as that program does. */
  server?: string;
  /** The code that was run, or the arguments as JSON. */
  input?: string;
  output?: string;
  declined?: boolean;
  /** It has been sent, and no result has come. */
  unfinished?: boolean;
  /** What it left in a scratch folder. */
  files?: { threadId: string; name: string }[];
}

/** What takes no room on screen, or turns text around. The joiners are part of some scripts, and of emoji. */
const UNSEEN = /(?![\t\n\u200C\u200D])[\p{Cc}\p{Cf}]/gu;

/** A call's arguments for a person to judge: a string as it is, with nothing in it that cannot be seen. */
export function argumentsInWords(given: Approval['arguments']): [name: string, value: string][] {
  const seen = (text: string): string =>
    text.replace(UNSEEN, (mark) => `\\u{${mark.codePointAt(0)?.toString(16) ?? ''}}`);
  return Object.entries(given).map(([name, value]) => [
    seen(name),
    seen(typeof value === 'string' ? value : JSON.stringify(value, null, 2)),
  ]);
}

const Named = z.object({ name: ServerName });
/** Without `replace`, a name that is taken is refused. A server that is replaced is no longer always allowed anything. */
const Adding = z.object({ replace: z.boolean().default(false) });

export const toolsMethods = {
  'tools.list': method(USER, z.object({})).reads('machine').returns<ToolServer[]>(),
  /** Starts it, to learn its tools. One that fails to start is kept, with its `problem`. */
  'tools.add': method(USER, Adding.extend({ name: ServerName, server: z.record(z.string(), z.unknown()) })).returns<
    ToolServer[]
  >(),
  /** The same for each server in the `mcpServers` JSON of another app. */
  'tools.paste': method(USER, Adding.extend({ text: z.string().max(4_000_000) })).returns<ToolServer[]>(),
  /** Starts it afresh, and reads its tools again. */
  'tools.check': method(USER, Named).returns<ToolServer>(),
  'tools.enable': method(USER, Named.extend({ enabled: z.boolean() })).returns<ToolServer>(),
  'tools.remove': method(USER, Named).returns(),
  'tools.permit': method(
    USER,
    Named.extend({ tool: z.string().min(1).max(500), permission: Permission }),
  ).returns<ToolServer>(),
  /** Oldest first: all, or those of a thread and its forks. `atRest`: none of those threads can go on without an answer. */
  'tools.approvals': method(USER, z.object({ threadId: Id.optional() }))
    .reads('threads')
    .returns<{ approvals: Approval[]; atRest: boolean }>(),
  /** Gives the message that is being replied to, for `chat.answer`. */
  'tools.answer': method(USER, z.object({ id: Id, verdict: Verdict })).returns<{
    threadId: string;
    messageId: string | null;
  }>(),
  /** A file in a thread's scratch folder, to save. */
  'threads.download': method(USER, z.object({ id: Id, name: z.string().min(1).max(1000) }))
    .reads('threads', 'machine')
    .returns<{ base64: string }>(),
};
