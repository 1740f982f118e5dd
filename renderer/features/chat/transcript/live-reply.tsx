import { type ReactNode, useDeferredValue, useEffect, useState } from 'react';
import type { Activity, MessagePage } from '#shared/api/chat.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';
import { SECOND } from '#shared/time.ts';
import { formatDuration, useEngineEvent } from '../../../ui/index.ts';
import { CitedText } from './citation.tsx';
import { Forks } from './forks.tsx';
import styles from './message.module.css';
import { Steps } from './steps.tsx';
import { hear, type Heard, textSoFar } from './streamed-text.ts';

function Doing({ activity, writing }: { activity: Activity | undefined; writing: boolean }): ReactNode {
  const { words = 'Thinking', stalled = false, givesUpInMs = null } = activity ?? {};
  return (
    <div className={styles.activity} data-stalled={stalled}>
      {writing && !stalled ? 'Writing' : words}
      {/* Hidden, or the log would read it out every second. */}
      {givesUpInMs !== null && <small aria-hidden>Giving up in {formatDuration(givesUpInMs)}</small>}
    </div>
  );
}

/** Stays mounted between replies, so that it hears the first words of the next. */
export function LiveReply({
  page,
  refetch,
}: {
  page: MessagePage;
  refetch: (options: { cancelRefetch: boolean }) => unknown;
}): ReactNode {
  const { thread, inProgress } = page;
  const [heard, setHeard] = useState<Heard | null>(null);
  const busy = UNFINISHED_STATES.includes(thread.state);
  const text = useDeferredValue(textSoFar(inProgress?.text ?? '', heard));

  useEngineEvent('chat.delta', (delta) => {
    if (delta.threadId === thread.id) setHeard((current) => hear(current, delta));
  });

  // Fills in words that were missed, or that another process is writing, and says what is being waited for.
  useEffect(() => {
    if (!busy) return;
    const timer = setInterval(() => refetch({ cancelRefetch: false }), SECOND);
    return () => clearInterval(timer);
  }, [busy, refetch]);

  if (!busy) return null;
  return (
    <article aria-label="Reply in progress" aria-busy className={styles.message}>
      <Steps steps={inProgress?.steps ?? []} live />
      {text !== '' && <CitedText text={text} given={null} />}
      <Forks forks={inProgress?.forks ?? []} />
      <Doing activity={inProgress?.activity} writing={text !== ''} />
    </article>
  );
}
