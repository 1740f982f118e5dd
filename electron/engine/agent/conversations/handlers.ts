import type { chatMethods } from '#shared/api/chat.ts';
import { allDrafts, dropDraft, dropOwnTitle, findThread, setDraft } from '../../data/index.ts';
import type { Context, Handlers } from '../../kernel/index.ts';
import { markedIf } from '../../privacy/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { createThread, updateThread } from '../../threads/index.ts';
import { moveToProject } from '../projects.ts';
import { answerAgain, editMessage } from './branch.ts';
import { findInConversation } from './find.ts';
import { eraseIncognito } from './incognito.ts';
import { stop } from './interrupt.ts';
import { listConversations, putOnShelf } from './list.ts';
import { asMarkdown } from './markdown.ts';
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

async function located(ctx: Context, folder: string | null | undefined): Promise<string | null | undefined> {
  return typeof folder === 'string' ? ctx.workspace.locate(folder) : folder;
}

export const chatHandlers: Handlers<typeof chatMethods> = {
  'conversations.list': listConversations,
  async 'conversations.create'(ctx, { title = UNTITLED, private: wanted, ...options }) {
    const folder = await located(ctx, options.folder);
    return markedIf(ctx, wanted, () => createThread(ctx, { ...options, kind: 'conversation', title, folder }));
  },
  async 'conversations.update'(ctx, { id, ...changes }) {
    const folder = await located(ctx, changes.folder);
    return ctx.store.transaction(() => {
      const thread = getConversation(ctx, id);
      if (changes.scope !== undefined) moveToProject(ctx, thread, changes.scope);
      if (changes.title !== undefined) dropOwnTitle(ctx, id);
      return updateThread(ctx, id, { ...changes, folder });
    });
  },
  async 'conversations.close'(ctx, { id }) {
    if (getConversation(ctx, id).incognito) await eraseIncognito(ctx, id);
    else updateThread(ctx, id, { closedAt: ctx.clock.now() });
    return null;
  },
  'conversations.shelve': (ctx, { id, shelf }) =>
    ctx.store.transaction(() => putOnShelf(ctx, getConversation(ctx, id), shelf)),
  'conversations.messages': messagePage,
  'conversations.find': (ctx, { id, text }) => findInConversation(ctx, id, text),
  'conversations.markdown': (ctx, { id }) => asMarkdown(ctx, id),
  'chat.send': (ctx, sending, { signal }) => send(ctx, sending, signal),
  'chat.answer': (ctx, { messageId }, { signal }) => answerTo(ctx, messageId, signal),
  async 'chat.ask'(ctx, sending, { signal }) {
    const sent = await send(ctx, sending, signal);
    return { ...sent, ...(await answerTo(ctx, sent.messageId, signal)) };
  },
  'chat.edit': (ctx, { messageId, text }) => editMessage(ctx, messageId, text),
  'chat.drafts': (ctx) => Object.fromEntries(allDrafts(ctx).map(({ key, text }) => [key, text])),
  'chat.saveDraft': saveDraft,
  'chat.reroute': (ctx, { messageId, threadId }) => reroute(ctx, messageId, threadId),
  'chat.stop'(ctx, { threadId }) {
    stop(ctx, threadId);
    return null;
  },
  'chat.retry'(ctx, { threadId, answerId }) {
    ctx.store.transaction(() =>
      answerId === undefined ? retry(ctx, getConversation(ctx, threadId)) : answerAgain(ctx, threadId, answerId),
    );
    return null;
  },
  'chat.chooseVersion'(ctx, { messageId }) {
    ctx.store.transaction(() => chooseVersion(ctx, messageId));
    return null;
  },
};
