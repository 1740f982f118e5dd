import { randomUUID } from 'node:crypto';
import { encryptedContent } from './signatures.ts';
import type { Block } from './wire.ts';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  402: 'billing_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  500: 'api_error',
  504: 'timeout_error',
  529: 'overloaded_error',
} as const;

type ErrorStatus = keyof typeof ERROR_TYPES;

export interface ErrorReply {
  kind: 'error';
  status: ErrorStatus;
  type: string;
  message: string;
  code?: string;
  retryAfterSeconds?: number;
  /** Lets the SDK retry by its own rules. Off unless asked for, so that one scripted error is one error seen. */
  retryable?: boolean;
}

/** Comes after the first piece of text, or after the last block of a reply that has none. */
export type Interruption =
  | { kind: 'error'; error: ErrorReply }
  | { kind: 'drop' }
  | { kind: 'end-early' }
  | { kind: 'hold'; onHeld: () => void; released: Promise<void> };

export interface MessageReply {
  kind: 'message';
  /** Made anew for each use, so that a reply can be given twice without repeating an id. */
  blocks: () => Block[];
  stopReason: string;
  explanation?: string;
  interruption?: Interruption;
}

export type FakeReply = MessageReply | ErrorReply;

interface HeldReply extends MessageReply {
  /** Resolves once the stream has begun and is waiting. */
  held: Promise<void>;
  release: () => void;
}

function message(blocks: () => Block[], stopReason = 'end_turn'): MessageReply {
  return { kind: 'message', blocks, stopReason };
}

function text(words: string): MessageReply {
  return message(() => [{ type: 'text', text: words }]);
}

function toolCalls(...calls: [name: string, input: Record<string, unknown>][]): MessageReply {
  return message(
    () => calls.map(([name, input]) => ({ type: 'tool_use', id: `toolu_${randomUUID()}`, name, input })),
    'tool_use',
  );
}

function serverCall(name: 'web_search' | 'web_fetch', input: Record<string, unknown>, content: unknown): Block[] {
  const id = `srvtoolu_${randomUUID()}`;
  return [
    { type: 'server_tool_use', id, name, input },
    { type: `${name}_tool_result`, tool_use_id: id, content },
  ];
}

function httpError(
  status: ErrorStatus,
  details: Partial<Pick<ErrorReply, 'message' | 'code' | 'retryAfterSeconds' | 'retryable'>> = {},
): ErrorReply {
  return { kind: 'error', status, type: ERROR_TYPES[status], message: ERROR_TYPES[status], ...details };
}

/** What a handler can answer with. */
export const reply = {
  text,
  json: (value: unknown): MessageReply => text(JSON.stringify(value)),
  toolCall: (name: string, input: Record<string, unknown> = {}): MessageReply => toolCalls([name, input]),
  toolCalls,

  /** A search and its results, then `answer` citing them. */
  webSearch: (query: string, pages: { url: string; title: string }[], answer?: string): MessageReply =>
    message(() => {
      const results = pages.map((page) => ({
        type: 'web_search_result',
        ...page,
        encrypted_content: encryptedContent(page),
      }));
      const search = serverCall('web_search', { query }, results);
      const citations = pages.map((page) => ({ type: 'web_search_result_location', ...page, cited_text: page.title }));
      return answer === undefined
        ? search
        : [...search, { type: 'text', text: answer, ...(pages.length > 0 && { citations }) }];
    }),

  webFetch: (url: string, page: string): MessageReply =>
    message(() => {
      const content = { type: 'document', source: { type: 'text', media_type: 'text/plain', data: page } };
      return serverCall('web_fetch', { url }, { type: 'web_fetch_result', url, content });
    }),

  /** Several replies as one, such as text and then a tool call. It stops as the last one does. */
  all: (...parts: MessageReply[]): MessageReply =>
    message(() => parts.flatMap((part) => part.blocks()), parts.at(-1)?.stopReason),

  /** With `max_tokens`, the input of a closing tool call is cut in half. */
  stopping: (stopReason: string, base: MessageReply, explanation?: string): MessageReply => ({
    ...base,
    stopReason,
    explanation,
  }),

  httpError,
  noCredit: (): ErrorReply =>
    httpError(400, { message: 'Your credit balance is too low to access the Anthropic API.' }),

  streamError: (base: MessageReply, status: ErrorStatus = 529): MessageReply => ({
    ...base,
    interruption: { kind: 'error', error: httpError(status) },
  }),
  dropped: (base: MessageReply): MessageReply => ({ ...base, interruption: { kind: 'drop' } }),
  /** Closes the response cleanly, but without `message_stop`. */
  endedEarly: (base: MessageReply): MessageReply => ({ ...base, interruption: { kind: 'end-early' } }),

  /** Streams the first word, then waits for `release()`. */
  held(base: MessageReply): HeldReply {
    const held: PromiseWithResolvers<void> = Promise.withResolvers();
    const released: PromiseWithResolvers<void> = Promise.withResolvers();
    const interruption = { kind: 'hold', onHeld: held.resolve, released: released.promise } as const;
    return { ...base, interruption, held: held.promise, release: released.resolve };
  },
};
