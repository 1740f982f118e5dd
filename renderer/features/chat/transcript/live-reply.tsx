import { type ReactNode, useDeferredValue, useEffect, useState } from 'react';
import type { MessagePage } from '#shared/api/chat.ts';
import { type Thread, UNFINISHED_STATES } from '#shared/thread.ts';
import { SECOND } from '#shared/time.ts';
import { useEngineEvent } from '../../../ui/index.ts';
import { CitedText } from './citation.tsx';
import { Forks } from './forks.tsx';
import styles from './message.module.css';
import { Steps } from './steps.tsx';
import { hear, type Heard, textSoFar } from './streamed-text.ts';

function activity({ state }: Thread, writing: boolean): string {
  if (state === 'waiting') return 'Waiting for its forks';
  if (state !== 'running' && !writing) return 'Waiting for its turn';
  return writing ? 'Writing' : 'Thinking';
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

  // Fills in words that were missed, or that another process is writing.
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
      <div className={styles.activity}>{activity(thread, text !== '')}</div>
    </article>
  );
}
