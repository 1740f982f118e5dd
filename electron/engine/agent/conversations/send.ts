import type { Answered, Sent } from '#shared/api/chat.ts';
import { wordsForFiles } from '#shared/attachment.ts';
import { citedIds } from '#shared/citations.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { assertSeen, type Held, heldFiles, keepFiles, release } from '../../attachments/index.ts';
import {
  awaitAnswer,
  dropTurn,
  familyOf,
  findAnswer,
  getBlock,
  getThread,
  markAnswered,
  messagesAfter,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { appendMessage } from '../../memory/index.ts';
import { chooseModel, modelOf } from '../../models/index.ts';
import { embedAhead } from '../../recall/index.ts';
import { maskAndTell } from '../../secrets/index.ts';
import { createThread, hurryThread, isUnfinished, waitUntil } from '../../threads/index.ts';
import { moveToProject } from '../projects.ts';
import { cueOf } from '../prompt/open-turn.ts';
import { unansweredIds } from '../turn.ts';
import { answerOf } from '../versions.ts';
import { unarchive } from './list.ts';
import { route } from './route.ts';
import { titleByOpening } from './titles.ts';

const NEW = 'new';
export const UNTITLED = 'New conversation';

export function getConversation(ctx: Context, id: string): Thread {
  const thread = getThread(ctx, id);
  if (thread.kind !== 'conversation')
    throw new ReverieError('invalid-input', `“${thread.title}” is a ${thread.kind}, not a conversation.`);
  return thread;
}

/** Queues a conversation in this host, with any forks that a host which is gone left behind. */
export function resume(ctx: Context, thread: Thread): void {
  for (const { id, state } of familyOf(ctx, thread.id))
    if (id === thread.id || state === 'suspended' || state === 'queued') hurryThread(ctx, id);
}

/** The user has gone on from a reply that failed. What it had shown is its answer, and an older answer stands. */
export function giveUpFailed(ctx: Context, thread: Thread): void {
  if (thread.state !== 'failed') return;
  dropTurn(ctx, thread.id);
  markAnswered(
    ctx,
    unansweredIds(ctx, thread.id).filter((id) => answerOf(ctx, thread.id, [id])),
  );
}

/** The conversation that is named, or a `NEW` one in a project. */
export function openConversation(ctx: Context, threadId: string, scope: string | null): Thread {
  return threadId === NEW
    ? createThread(ctx, { kind: 'conversation', title: UNTITLED, scope })
    : getConversation(ctx, threadId);
}

/** Queues the reply to a message that has just come into a conversation. */
export function takeUp(ctx: Context, thread: Thread, message: Block): Omit<Sent, 'route'> {
  if (thread.title === UNTITLED) titleByOpening(ctx, thread.id, message);
  unarchive(ctx, thread.id);
  giveUpFailed(ctx, thread);
  awaitAnswer(ctx, message.id);
  resume(ctx, thread);
  return { threadId: thread.id, messageId: message.id };
}

function post(
  ctx: Context,
  threadId: string,
  text: string,
  { scope, model }: Sending,
  files: Held[],
): Omit<Sent, 'route'> {
  return ctx.store.transaction(() => {
    const thread = openConversation(ctx, threadId, scope ?? null);
    if (scope !== undefined) moveToProject(ctx, thread, scope);
    if (model !== undefined) chooseModel(ctx, thread.id, model);
    assertSeen(ctx, thread.id, files);
    const message = appendMessage(ctx, { threadId: thread.id, role: 'user', origin: 'chat', text });
    keepFiles(ctx, message, files);
    return takeUp(ctx, thread, message);
  });
}

interface Sending {
  text: string;
  threadId?: string;
  scope?: string;
  model?: string;
  attachmentIds?: string[];
}

export async function send(ctx: Context, sending: Sending, signal: AbortSignal): Promise<Sent> {
  const { text, scope, model, threadId = model && NEW, attachmentIds = [] } = sending;
  const files = heldFiles(ctx, attachmentIds);
  const masked = text.trim() === '' ? wordsForFiles(files) : maskAndTell(ctx, text);
  const continued = threadId === undefined ? await route(ctx, masked, scope ?? null, signal) : undefined;
  const posted = post(ctx, threadId ?? continued?.id ?? NEW, masked, sending, files);
  release(ctx, attachmentIds);
  if (modelOf(ctx, { id: posted.threadId })) embedAhead(ctx, cueOf([{ text: masked }]));
  ctx.wake();
  return { ...posted, route: threadId === undefined ? (continued ? 'continued' : 'new') : 'named' };
}

/** Waits until the conversation and its forks are at rest, and gives all that was said in reply. */
export async function answerTo(ctx: Context, messageId: string, signal: AbortSignal): Promise<Answered> {
  const { threadId, position } = getBlock(ctx, THE_USER, messageId);
  if (threadId === null || position === null)
    throw new ReverieError('invalid-input', 'That is a memory or a summary, not a message.');
  const { state, failure } = await waitUntil(ctx, signal, threadId, () =>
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
    toForget: replies.flatMap((reply) => findAnswer(ctx, reply.id)?.toForget ?? []).at(-1) ?? null,
  };
}
