import type { ConversationList, ListedConversation, Shelf } from '#shared/api/chat.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import {
  conversationsTitled,
  countConversations,
  countOnShelf,
  findThreads,
  getThread,
  idsOnShelf,
  recentConversations,
  shelfOf,
  shelve,
  THE_USER,
  unshelve,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { recall } from '../../recall/index.ts';

const MESSAGES_MATCHED = 60;

interface ListRequest {
  query?: string;
  shelf?: Shelf;
  limit: number;
}

/** By title first, then by the words of their messages. */
async function matching(ctx: Context, query: string): Promise<ListedConversation[]> {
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
  return findThreads(ctx, ids)
    .filter((thread) => thread.kind === 'conversation')
    .map((thread) => ({ ...thread, shelf: shelfOf(ctx, thread.id) }));
}

function onShelf(ctx: Context, shelf: Shelf, limit: number): ListedConversation[] {
  return idsOnShelf(ctx, shelf, limit).map((id) => ({ ...getThread(ctx, id), shelf }));
}

export async function listConversations(ctx: Context, request: ListRequest): Promise<ConversationList> {
  const { shelf, limit } = request;
  const query = request.query?.trim() ?? '';
  const archived = countOnShelf(ctx, 'archived');
  if (query !== '') {
    const found = (await matching(ctx, query)).filter((match) => shelf === undefined || match.shelf === shelf);
    return { conversations: found.slice(0, limit), total: found.length, archived };
  }
  if (shelf) return { conversations: onShelf(ctx, shelf, limit), total: countOnShelf(ctx, shelf), archived };
  const pinned = onShelf(ctx, 'pinned', limit);
  const others = recentConversations(ctx, limit - pinned.length).map((thread) => ({ ...thread, shelf: null }));
  return { conversations: [...pinned, ...others], total: countConversations(ctx) - archived, archived };
}

export function putOnShelf(ctx: Context, thread: Thread, shelf: Shelf | null): ListedConversation {
  if (thread.incognito)
    throw new ReverieError('invalid-input', 'An incognito conversation is not kept, so it is not pinned or archived.');
  if (shelf === null) unshelve(ctx, thread.id);
  else shelve(ctx, thread.id, shelf, ctx.clock.now());
  return { ...thread, shelf };
}

/** Writing in an archived conversation brings it back into the list. */
export function unarchive(ctx: Context, threadId: string): void {
  if (shelfOf(ctx, threadId) === 'archived') unshelve(ctx, threadId);
}
