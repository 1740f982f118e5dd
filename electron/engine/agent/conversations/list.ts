import type { Thread } from '#shared/thread.ts';
import type { Context } from '../../kernel/index.ts';
import { recall } from '../../recall/index.ts';
import { findThread, selectThreads } from '../../threads/index.ts';

const MESSAGES_MATCHED = 60;

function recent(ctx: Context, limit: number): Thread[] {
  return selectThreads(ctx, `kind = 'conversation' ORDER BY updatedAt DESC, rowid DESC LIMIT ?`, limit);
}

/** By title first, then by the words of their messages. */
async function matching(ctx: Context, query: string): Promise<Thread[]> {
  const wanted = query.toLocaleLowerCase();
  const titled = ctx.store
    .all<Pick<Thread, 'id' | 'title'>>(
      `SELECT id, title FROM thread WHERE kind = 'conversation' ORDER BY updatedAt DESC`,
    )
    .filter(({ title }) => title.toLocaleLowerCase().includes(wanted));
  const { hits } = await recall(ctx, {
    cue: query,
    k: MESSAGES_MATCHED,
    tier: 'any',
    level: 'message',
    archived: false,
  });
  const ids = new Set([
    ...titled.map(({ id }) => id),
    ...hits.flatMap((hit) => (hit.signals.lexical > 0 ? (hit.threadId ?? []) : [])),
  ]);
  return [...ids].flatMap((id) => findThread(ctx, id) ?? []).filter((thread) => thread.kind === 'conversation');
}

export async function listConversations(
  ctx: Context,
  query: string,
  limit: number,
): Promise<{ conversations: Thread[]; total: number }> {
  if (query === '')
    return {
      conversations: recent(ctx, limit),
      total: ctx.store.number(`SELECT count(*) FROM thread WHERE kind = 'conversation'`),
    };
  const found = await matching(ctx, query);
  return { conversations: found.slice(0, limit), total: found.length };
}
