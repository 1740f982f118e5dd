import { useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { MessagePage } from '#shared/api/chat.ts';
import { hasCode } from '#shared/errors.ts';
import { useClient, useQuery } from '../../../ui/index.ts';

/** However long a conversation is, this many messages are fetched and drawn. */
const WINDOW_SIZE = 80;

export interface MessageWindow {
  query: UseQueryResult<MessagePage>;
  /** Centres the window on a message. */
  slideTo: (messageId: string) => void;
  showNewest: () => void;
  /** Changes each time that the newest messages are asked for. */
  newestRequests: number;
}

/** A window that slides over a conversation. It opens at the linked message, or else at the end. */
export function useMessageWindow(threadId: string, linkedId?: string): MessageWindow {
  const [view, setView] = useState({ linkedId, around: linkedId, newestRequests: 0 });
  const query = useQuery(
    'conversations.messages',
    { id: threadId, around: view.around, limit: WINDOW_SIZE },
    { keepPrevious: true, urgent: true },
  );

  if (view.linkedId !== linkedId) setView({ ...view, linkedId, around: linkedId });
  // The message at the centre may have been forgotten since.
  else if (view.around !== undefined && hasCode(query.error, 'not-found')) setView({ ...view, around: undefined });

  return {
    query,
    newestRequests: view.newestRequests,
    slideTo: (around) => setView((current) => ({ ...current, around })),
    showNewest: () =>
      setView((current) => ({ ...current, around: undefined, newestRequests: current.newestRequests + 1 })),
  };
}

/** Reads a conversation's newest messages ahead, so that it opens whole, with its composer. */
export function useReadAhead(): (threadId: string) => Promise<void> {
  const client = useClient();
  const queries = useQueryClient();
  return async (id) => {
    const input = { id, limit: WINDOW_SIZE };
    // A failure is the conversation's to show, when it opens: the message has been sent.
    await Promise.allSettled([
      queries.query({
        queryKey: ['conversations.messages', input],
        queryFn: () => client.call('conversations.messages', input),
      }),
    ]);
  };
}
