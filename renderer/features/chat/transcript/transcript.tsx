import { ArrowDown } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { MessagePage } from '#shared/api/chat.ts';
import { AWAITING_VERDICT } from '#shared/api/tools.ts';
import { startOfLocalDay } from '#shared/time.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';
import { Button, formatDate } from '../../../ui/index.ts';
import { ForgetDialog } from '../../forget/index.ts';
import { Approvals } from '../../tools/index.ts';
import { useHighlights } from '../find/highlights.ts';
import type { Find } from '../find/use-find.ts';
import { Incognito } from './citation.tsx';
import { LiveReply } from './live-reply.tsx';
import { type MessageWindow, Steering, useDrawnPage } from './message-window.ts';
import { Message } from './message.tsx';
import { useScrolling } from './scrolling.ts';
import { Setback } from './setback.tsx';
import styles from './transcript.module.css';

interface TranscriptProps {
  page: MessagePage;
  messages: MessageWindow;
  highlightedId?: string;
  find?: Find;
}

export function Transcript({ page: fetched, messages, highlightedId, find }: TranscriptProps): ReactNode {
  const page = useDrawnPage(fetched, highlightedId === undefined);
  const { thread, hasEarlier, hasLater } = page;
  const { scroller, onScroll, away, hold, reveal } = useScrolling(page, messages, highlightedId);
  const { slideTo, showNewest } = messages;
  const steering = useMemo(() => {
    // A version may be followed by many more messages than the last one was.
    function stayAt(messageId: string): void {
      hold();
      slideTo(messageId);
    }
    return { stayAt, showNewest };
  }, [hold, slideTo, showNewest]);
  const match = find?.match;
  const fetchMatch = useEffectEvent(() => {
    if (match && !fetched.messages.some(({ id }) => id === match.messageId)) steering.stayAt(match.messageId);
  });
  useEffect(() => fetchMatch(), [match?.visit]);
  useHighlights(scroller, { spellings: find?.spellings, match }, reveal);

  const [forgettingId, setForgettingId] = useState<string | null>(null);
  const newest = hasLater ? undefined : page.messages.at(-1);
  const busy = UNFINISHED_STATES.includes(thread.state);
  // A reply that only waits for a tool's approval can be left for another version.
  const working = busy && page.inProgress?.activity.words !== AWAITING_VERDICT;
  const isConversation = thread.kind === 'conversation';
  const days = page.messages.map(({ createdAt }) => startOfLocalDay(createdAt));
  const lastAnswerId = page.messages.findLast(({ answer }) => answer !== null)?.id;

  return (
    <div className={styles.transcript}>
      <div
        ref={scroller}
        role="log"
        aria-label="Messages"
        aria-live={away ? 'off' : 'polite'}
        tabIndex={0}
        className={styles.scroller}
        onScroll={onScroll}
      >
        <div className={styles.column}>
          <Incognito value={thread.incognito}>
            <Steering value={steering}>
              {page.messages.map((message, index) => (
                // The versions of a message share a key, so that the focus stays as they are stepped through.
                <Fragment key={message.versions[0] ?? message.id}>
                  {days[index] !== days[index - 1] && !(index === 0 && hasEarlier) && (
                    <div className={styles.day}>{formatDate(message.createdAt)}</div>
                  )}
                  <Message
                    message={message}
                    highlighted={message.id === highlightedId}
                    replaced={message.id === page.inProgress?.replacesId}
                    locked={working && message.versions.length > 0}
                    sought={message.id === match?.messageId && !match.file}
                    foundInFile={message.id === match?.messageId ? match.file : undefined}
                    newest={!busy && isConversation && message === newest}
                    editable={isConversation && message.role === 'user' && message.origin === 'chat'}
                    retryIn={!working && isConversation && message.answer ? thread.id : undefined}
                    onForget={setForgettingId}
                  />
                </Fragment>
              ))}
              {!hasLater && (
                <>
                  <LiveReply
                    key={`${lastAnswerId ?? ''} ${thread.failure?.code ?? ''}`}
                    page={page}
                    refetch={messages.query.refetch}
                  />
                  <Approvals threadId={thread.id} />
                  <Setback thread={thread} unanswered={newest?.role === 'user' && newest.origin === 'chat'} />
                </>
              )}
            </Steering>
          </Incognito>
        </div>
      </div>
      {away && (
        <Button size="sm" icon={ArrowDown} className={styles.latest} onClick={messages.showNewest}>
          Latest
        </Button>
      )}
      {forgettingId !== null && (
        <ForgetDialog target={{ kind: 'block', id: forgettingId }} onClose={() => setForgettingId(null)} />
      )}
    </div>
  );
}
