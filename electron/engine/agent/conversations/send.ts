import type { Answered, Sent } from '#shared/api/chat.ts';
import { citedIds } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import {
  awaitAnswer,
  dropTurn,
  familyOf,
  findAnswer,
  getBlock,
  getThread,
  messagesAfter,
  THE_USER,
} from '../../data/index.ts';
import { type Context, preview } from '../../kernel/index.ts';
import { appendMessage } from '../../memory/index.ts';
import { maskAndTell } from '../../secrets/index.ts';
import { createThread, hurryThread, isUnfinished, updateThread, waitUntil } from '../../threads/index.ts';
import { route } from './route.ts';

const NEW = 'new';
export const UNTITLED = 'New conversation';
const TITLE_CHARS = 60;

export function getConversation(ctx: Context, id: string): Thread {
  const thread = getThread(ctx, id);
  if (thread.kind !== 'conversation')
    throw new ReverieError('invalid-input', `${id} is a ${thread.kind}, not a conversation.`);
  return thread;
}

/** Queues a conversation in this host, with any forks that a host which is gone left behind. */
export function resume(ctx: Context, thread: Thread): void {
  for (const { id, state } of familyOf(ctx, thread.id))
    if (id === thread.id || state === 'suspended' || state === 'queued') hurryThread(ctx, id);
}

/** Stores a message in a conversation, or in a `NEW` one, and queues the reply. */
export function post(ctx: Context, threadId: string, text: string, scope: string | undefined): Omit<Sent, 'route'> {
  return ctx.store.transaction(() => {
    const thread =
      threadId === NEW
        ? createThread(ctx, { kind: 'conversation', title: UNTITLED, scope })
        : getConversation(ctx, threadId);
    if (scope !== undefined && scope !== thread.scope) updateThread(ctx, thread.id, { scope });
    const message = appendMessage(ctx, { threadId: thread.id, role: 'user', origin: 'chat', text });
    if (thread.title === UNTITLED) updateThread(ctx, thread.id, { title: preview(message.text, TITLE_CHARS) });
    awaitAnswer(ctx, message.id);
    // The turn that failed has never seen this message, and might only fail again.
    if (thread.state === 'failed') dropTurn(ctx, thread.id);
    resume(ctx, thread);
    return { threadId: thread.id, messageId: message.id };
  });
}

interface Sending {
  text: string;
  threadId?: string;
  scope?: string;
}

export async function send(ctx: Context, { text, threadId, scope }: Sending, signal: AbortSignal): Promise<Sent> {
  const masked = maskAndTell(ctx, text);
  const continued = threadId === undefined ? await route(ctx, masked, scope, signal) : undefined;
  const posted = post(ctx, threadId ?? continued?.id ?? NEW, masked, scope);
  ctx.wake();
  return { ...posted, route: threadId === undefined ? (continued ? 'continued' : 'new') : 'named' };
}

/** Waits until the conversation and its forks are at rest, and gives all that was said in reply. */
export async function answerTo(ctx: Context, messageId: string, signal: AbortSignal): Promise<Answered> {
  const { threadId, position } = getBlock(ctx, THE_USER, messageId);
  if (threadId === null || position === null) throw new ReverieError('invalid-input', `${messageId} is not a message.`);
  const { state, failure } = await waitUntil(ctx, signal, () =>
    familyOf(ctx, threadId).some(isUnfinished) ? undefined : getThread(ctx, threadId),
  );
  if (failure) throw new ReverieError(failure.code, `${failure.message}\nYour message is kept in ${threadId}.`);
  if (state === 'cancelled') throw new ReverieError('cancelled', 'The reply was cancelled.');
  const replies = messagesAfter(ctx, THE_USER, threadId, -1, position).filter(
    (message) => message.role === 'assistant',
  );
  const answer = replies
    .map((reply) => reply.text)
    .filter(Boolean)
    .join('\n\n');
  return {
    threadId,
    answer,
    citations: citedIds(answer),
    proposals: replies.flatMap((reply) => findAnswer(ctx, reply.id)?.proposalIds ?? []),
  };
}
