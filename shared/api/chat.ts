import { z } from 'zod';
import type { Attachment } from '../attachment.ts';
import { LIMITS } from '../limits.ts';
import { type Block, type BlockPreview, Id, Name } from '../memory.ts';
import type { Proposal } from '../proposal.ts';
import { ModelRef } from '../providers.ts';
import { CaptureMode } from '../settings.ts';
import type { Thread } from '../thread.ts';
import type { ForgetTarget } from './forget.ts';
import { method, USER } from './method.ts';
import type { StepDetail } from './tools.ts';

/** A tool call, as the user sees it. */
export interface ToolStep extends StepDetail {
  tool: string;
  /** What it was asked, in a line. */
  detail: string;
  failed: boolean;
}

export interface Answer {
  /** `stopped`: by the user. `cut-off`: by a limit. `interrupted`: by a failure, or by the end of its process. */
  ending: 'complete' | 'stopped' | 'cut-off' | 'interrupted';
  steps: ToolStep[];
  /** Every memory that the model was shown for this answer, standing memory included. */
  given: (BlockPreview & { cited: boolean; standing: boolean })[];
  /** What it offers to forget. Only `forget.apply` does so. */
  toForget: ForgetTarget | null;
  /** Whether recall went by words alone. */
  lexicalOnly: boolean;
}

export interface ChatMessage extends Pick<Block, 'id' | 'text' | 'speaker' | 'origin' | 'madeBy' | 'createdAt'> {
  position: number;
  role: NonNullable<Block['role']>;
  /** Only on Reverie's own replies, whose `text` holds citation marks. */
  answer: Answer | null;
  /** Those made in this answer, or from this message. */
  proposals: Proposal[];
  /** Those started in this answer. */
  forks: Thread[];
  /** The ids of its versions, oldest first, its own among them; empty if there is no other. */
  versions: string[];
  attachments: Attachment[];
}

/** What a reply is doing, or waiting for. */
export interface Activity {
  words: string;
  /** Something other than the reply's own work is holding it up. */
  stalled: boolean;
  /** While the model is silent. */
  givesUpInMs: number | null;
}

/** The reply that is being written. */
export interface ReplyInProgress {
  text: string;
  steps: ToolStep[];
  forks: Thread[];
  activity: Activity;
  /** The answer that it is a new version of, which stays until it is done. */
  replacesId: string | null;
}

/** Where the user has put a conversation: above the others in the list, or out of it. Neither changes what is remembered. */
export const Shelf = z.enum(['pinned', 'archived']);
export type Shelf = z.infer<typeof Shelf>;

export interface ListedConversation extends Thread {
  shelf: Shelf | null;
}

export interface ConversationList {
  conversations: ListedConversation[];
  total: number;
  /** How many are in the archive, whatever was asked for. */
  archived: number;
}

export interface FoundInFile {
  id: string;
  /** The first that holds the words, and how often the whole file does. Null if only its name does. */
  passage: { id: string; page: number | null; excerpt: string; times: number } | null;
}

export interface Found {
  /** Oldest first, each with how often it holds the words. One of its files counts once, in an entry of its own. */
  messages: { id: string; count: number; file?: FoundInFile }[];
  /** The ways in which they are written there, in lower case. */
  spellings: string[];
}

export interface MarkdownExport {
  fileName: string;
  markdown: string;
}

export interface MessagePage {
  thread: Thread;
  shelf: Shelf | null;
  messages: ChatMessage[];
  /** The message that the page was asked for `around`, if it is in a version that was left. */
  leftId: string | null;
  hasEarlier: boolean;
  hasLater: boolean;
  inProgress: ReplyInProgress | null;
}

export interface Sent {
  threadId: string;
  messageId: string;
  /** `named`: the caller chose. Otherwise the message was routed, to a thread that it continues or to a new one. */
  route: 'named' | 'continued' | 'new';
}

export interface Answered {
  threadId: string;
  answer: string;
  citations: string[];
  proposals: string[];
  toForget: ForgetTarget | null;
}

/** The reply so far is its first `offset` characters and then `text`; an offset that goes back discards the rest. */
export interface ChatEvent {
  type: 'chat.delta';
  threadId: string;
  offset: number;
  text: string;
}

const Send = z
  .object({
    text: z.string().max(LIMITS.messageChars),
    /** From `attachments.add`. With any, the text may be empty. */
    attachmentIds: z.array(Id).max(LIMITS.idsPerCall).optional(),
    /** A conversation's id, or `new`. With neither, the message is routed. */
    threadId: Id.optional(),
    scope: Name.optional(),
    /** Becomes the conversation's own. Such a message is not routed, which would show it to another model. */
    model: ModelRef.optional(),
  })
  .refine(({ text, attachmentIds = [] }) => /\S/.test(text) || attachmentIds.length > 0, {
    path: ['text'],
    error: 'It is empty.',
  });

const Options = z.object({
  title: Name.optional(),
  scope: Name.nullable().optional(),
  capture: CaptureMode.nullable().optional(),
  folder: z.string().min(1).max(4096).nullable().optional(),
});

export const chatMethods = {
  /** Those pinned, then the newest, without the archived; or one shelf. A query matches titles, and messages by recall, on any. */
  'conversations.list': method(
    USER,
    z.object({
      query: z.string().max(LIMITS.cueChars).optional(),
      shelf: Shelf.optional(),
      limit: z.int().min(1).max(20_000).default(200),
    }),
  )
    .reads('memory', 'threads', 'index')
    .returns<ConversationList>(),
  'conversations.create': method(
    USER,
    Options.extend({ incognito: z.boolean().default(false), private: z.boolean().optional() }),
  ).returns<Thread>(),
  'conversations.update': method(USER, Options.extend({ id: Id })).returns<Thread>(),
  /** Marks it as ended, so that it is consolidated. An incognito conversation is erased. */
  'conversations.close': method(USER, z.object({ id: Id })).returns(),
  /** A new message takes a conversation out of the archive. */
  'conversations.shelve': method(USER, z.object({ id: Id, shelf: Shelf.nullable() })).returns<ListedConversation>(),
  /** The messages that hold some words, in the whole of a conversation or a fork. */
  'conversations.find': method(USER, z.object({ id: Id, text: z.string().max(LIMITS.cueChars) }))
    .reads('memory', 'threads')
    .returns<Found>(),
  'conversations.markdown': method(USER, z.object({ id: Id })).returns<MarkdownExport>(),
  /** Of a conversation or a fork: the newest page, or the one `around` a message, or `before` or `after` a position. */
  'conversations.messages': method(
    USER,
    z.object({
      id: Id,
      around: Id.optional(),
      before: z.int().optional(),
      after: z.int().optional(),
      limit: z.int().min(1).max(2000).default(60),
    }),
  )
    .reads('memory', 'proposals', 'threads')
    .returns<MessagePage>(),
  /** Returns once the message is stored. The reply streams as `chat.delta`; a failure shows on the thread. */
  'chat.send': method(USER, Send).returns<Sent>(),
  /** Waits for the reply to a message, and for any forks that it started. A failed reply rejects. */
  'chat.answer': method(USER, z.object({ messageId: Id })).returns<Answered>(),
  /** `chat.send`, then `chat.answer`. */
  'chat.ask': method(USER, Send).returns<Sent & Answered>(),
  /** Sends a new version of one of the user's messages. The old one is left, with all that followed it. */
  'chat.edit': method(USER, z.object({ messageId: Id, text: Send.shape.text })).returns<Sent>(),
  /** Moves a routed message with its answer to another conversation, or a `new` one, and answers it again there. It stays in its project. */
  'chat.reroute': method(USER, z.object({ messageId: Id, threadId: Id })).returns<Sent>(),
  /** What is typed and not yet sent, by a conversation's id or another composer's name. */
  'chat.drafts': method(USER, z.object({})).reads('drafts').returns<Record<string, string>>(),
  /** An empty text removes it. An incognito conversation's is not kept. */
  'chat.saveDraft': method(USER, z.object({ key: Id, text: z.string().max(LIMITS.messageChars) })).returns(),
  /** Ends the reply, keeping what was written. */
  'chat.stop': method(USER, z.object({ threadId: Id })).returns(),
  /** Gives the last answer again, or the one that is named. The old answer stays as a version, with all that followed it. */
  'chat.retry': method(USER, z.object({ threadId: Id, answerId: Id.optional() })).returns(),
  /** Goes on from another version of a message. What followed each version comes and goes with it. */
  'chat.chooseVersion': method(USER, z.object({ messageId: Id })).returns(),
};
