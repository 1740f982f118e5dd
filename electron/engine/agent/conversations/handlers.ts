import type { chatMethods } from '#shared/api/chat.ts';
import type { Thread } from '#shared/thread.ts';
import {
  allDrafts,
  conversationsTitled,
  countConversations,
  dropDraft,
  findThread,
  recentConversations,
  setDraft,
  THE_USER,
} from '../../data/index.ts';
import type { Context, Handlers } from '../../kernel/index.ts';
import { markedIf } from '../../privacy/index.ts';
import { recall } from '../../recall/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { createThread, updateThread } from '../../threads/index.ts';
import { moveToProject } from '../projects.ts';
import { eraseIncognito } from './incognito.ts';
import { stop } from './interrupt.ts';
import { reroute } from './move.ts';
import { messagePage } from './page.ts';
import { chooseVersion, retry } from './redo.ts';
import { answerTo, getConversation, send, UNTITLED } from './send.ts';

function saveDraft(ctx: Context, { key, text }: { key: string; text: string }): null {
  ctx.store.transaction(() => {
    const thread = findThread(ctx, key);
    // A save may arrive just after its conversation was erased.
    const gone = !thread && key.startsWith('thr_');
    if (text === '' || gone || thread?.incognito) dropDraft(ctx, key);
    else setDraft(ctx, key, thread?.id ?? null, safeToStore(text));
  });
  return null;
}

const MESSAGES_MATCHED = 60;

/** By title first, then by the words of their messages. */
async function matching(ctx: Context, query: string): Promise<Thread[]> {
  const { hits } = await recall(ctx, {
    audience: THE_USER,
    cue: query,
    k: MESSAGES_MATCHED,
    tier: 'any',
    level: 'message',
    archived: false,
  });
  const ids = new Set([
    ...conversationsTitled(ctx, query),
    ...hits.flatMap((hit) => (hit.signals.lexical > 0 ? (hit.threadId ?? []) : [])),
  ]);
  return [...ids].flatMap((id) => findThread(ctx, id) ?? []).filter((thread) => thread.kind === 'conversation');
}

async function listConversations(
  ctx: Context,
  query: string,
  limit: number,
): Promise<{ conversations: Thread[]; total: number }> {
  if (query === '')
    return {
      conversations: recentConversations(ctx, limit),
      total: countConversations(ctx),
    };
  const found = await matching(ctx, query);
  return { conversations: found.slice(0, limit), total: found.length };
}

async function located(ctx: Context, folder: string | null | undefined): Promise<string | null | undefined> {
  return typeof folder === 'string' ? ctx.workspace.locate(folder) : folder;
}

export const chatHandlers: Handlers<typeof chatMethods> = {
  'conversations.list': (ctx, { query = '', limit }) => listConversations(ctx, query.trim(), limit),
  async 'conversations.create'(ctx, { title = UNTITLED, private: wanted, ...options }) {
    const folder = await located(ctx, options.folder);
    return markedIf(ctx, wanted, () => createThread(ctx, { ...options, kind: 'conversation', title, folder }));
  },
  async 'conversations.update'(ctx, { id, ...changes }) {
    const folder = await located(ctx, changes.folder);
    return ctx.store.transaction(() => {
      const thread = getConversation(ctx, id);
      if (changes.scope !== undefined) moveToProject(ctx, thread, changes.scope);
      return updateThread(ctx, id, { ...changes, folder });
    });
  },
  async 'conversations.close'(ctx, { id }) {
    if (getConversation(ctx, id).incognito) await eraseIncognito(ctx, id);
    else updateThread(ctx, id, { closedAt: ctx.clock.now() });
    return null;
  },
  'conversations.messages': messagePage,
  'chat.send': (ctx, sending, { signal }) => send(ctx, sending, signal),
  'chat.answer': (ctx, { messageId }, { signal }) => answerTo(ctx, messageId, signal),
  async 'chat.ask'(ctx, sending, { signal }) {
    const sent = await send(ctx, sending, signal);
    return { ...sent, ...(await answerTo(ctx, sent.messageId, signal)) };
  },
  'chat.drafts': (ctx) => Object.fromEntries(allDrafts(ctx).map(({ key, text }) => [key, text])),
  'chat.saveDraft': saveDraft,
  'chat.reroute': (ctx, { messageId, threadId }) => reroute(ctx, messageId, threadId),
  'chat.stop'(ctx, { threadId }) {
    stop(ctx, threadId);
    return null;
  },
  'chat.retry'(ctx, { threadId }) {
    ctx.store.transaction(() => retry(ctx, getConversation(ctx, threadId)));
    return null;
  },
  'chat.chooseVersion'(ctx, { messageId }) {
    ctx.store.transaction(() => chooseVersion(ctx, messageId));
    return null;
  },
};
