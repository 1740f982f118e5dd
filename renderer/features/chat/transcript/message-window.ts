import { useQueryClient, type UseQueryResult } from '@tanstack/react-query';
import { createContext, useCallback, useDeferredValue, useState } from 'react';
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

/** How a message's own controls move the view. */
export const Steering = createContext<{ showNewest: () => void; stayAt: (messageId: string) => void }>({
  showNewest: () => undefined,
  stayAt: () => undefined,
});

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

  const slideTo = useCallback((around: string) => setView((current) => ({ ...current, around })), []);
  const showNewest = useCallback(
    () => setView((current) => ({ ...current, around: undefined, newestRequests: current.newestRequests + 1 })),
    [],
  );
  return { query, slideTo, showNewest, newestRequests: view.newestRequests };
}

/** As many as fill a screen. The rest of the window is drawn after them. */
const FIRST_DRAWN = 20;

/**
 * What is drawn of a window. Many new messages at once, on opening and on sliding, are drawn between frames and so
 * come a moment late; at the end of the conversation, where replies arrive, nothing lags.
 */
export function useDrawnPage(page: MessagePage, opensAtEnd: boolean): MessagePage {
  const [opening] = useState(() =>
    opensAtEnd && page.messages.length > FIRST_DRAWN
      ? { ...page, messages: page.messages.slice(-FIRST_DRAWN), hasEarlier: true }
      : undefined,
  );
  const late = useDeferredValue(page, opening);
  return late === opening || late.hasLater || page.hasLater ? late : page;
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
