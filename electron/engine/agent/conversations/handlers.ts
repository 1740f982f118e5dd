import type { chatMethods } from '#shared/api/chat.ts';
import type { Context, Handlers } from '../../kernel/index.ts';
import { createThread, updateThread } from '../../threads/index.ts';
import { drafts, saveDraft } from './drafts.ts';
import { eraseIncognito } from './incognito.ts';
import { stop } from './interrupt.ts';
import { listConversations } from './list.ts';
import { messagePage } from './page.ts';
import { reroute, retry } from './redo.ts';
import { answerTo, getConversation, send, UNTITLED } from './send.ts';

async function located(ctx: Context, folder: string | null | undefined): Promise<string | null | undefined> {
  return typeof folder === 'string' ? ctx.workspace.locate(folder) : folder;
}

export const chatHandlers: Handlers<typeof chatMethods> = {
  'conversations.list': (ctx, { query = '', limit }) => listConversations(ctx, query.trim(), limit),
  'conversations.create': async (ctx, { title = UNTITLED, folder, ...options }) =>
    createThread(ctx, { ...options, kind: 'conversation', title, folder: await located(ctx, folder) }),
  async 'conversations.update'(ctx, { id, ...changes }) {
    const folder = await located(ctx, changes.folder);
    return ctx.store.transaction(() => {
      const thread = updateThread(ctx, getConversation(ctx, id).id, { ...changes, folder });
      // What was said moves with the conversation into, or out of, a project.
      ctx.store.run(
        `UPDATE memory_block SET scope = @scope WHERE threadId = @id AND tier = 'stm' AND scope IS NOT @scope`,
        { id, scope: thread.scope },
      );
      return thread;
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
  'chat.drafts': drafts,
  'chat.saveDraft': saveDraft,
  'chat.reroute': (ctx, { messageId, threadId }) => reroute(ctx, messageId, threadId),
  'chat.stop'(ctx, { threadId }) {
    stop(ctx, threadId);
    return null;
  },
  'chat.retry'(ctx, { threadId }) {
    retry(ctx, threadId);
    return null;
  },
};
