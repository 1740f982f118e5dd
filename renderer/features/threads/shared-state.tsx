import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ThreadsOverview } from '#shared/api/threads.ts';
import { formatCount, formatDuration, formatNumber, RelativeTime, Section } from '../../ui/index.ts';
import { ThreadActions } from './state.tsx';
import styles from './threads.module.css';

const MOST_ROWS = 10;

function Rows({ empty, children, left = 0 }: { empty: string; left?: number; children: ReactNode[] }): ReactNode {
  if (children.length === 0) return <p className={styles.none}>{empty}</p>;
  return (
    <ul className={styles.rows}>
      {children}
      {left > 0 && (
        <li>
          <small>and {formatNumber(left)} more</small>
        </li>
      )}
    </ul>
  );
}

/** What the threads share: the queue for a slot, what they told each other, and working memory. */
export function SharedState({
  overview: { threads, queue, broadcasts, workingMemory, at },
}: {
  overview: ThreadsOverview;
}): ReactNode {
  const byId = new Map(threads.map((thread) => [thread.id, thread]));
  const queued = queue.slice(0, MOST_ROWS).flatMap((id) => byId.get(id) ?? []);
  const titleOf = (id: string): string => byId.get(id)?.title ?? 'An earlier thread';

  return (
    <div className={styles.columns}>
      <Section title="Broadcasts" hint="What one thread told the others">
        <Rows empty="None in this time." left={broadcasts.length - MOST_ROWS}>
          {broadcasts
            .toSorted((a, b) => b.at - a.at)
            .slice(0, MOST_ROWS)
            .map(({ id, threadId, text, at: sentAt, deliveries }) => (
              <li key={id}>
                <div>
                  <p>{text}</p>
                  <small>
                    {titleOf(threadId)} · reached {deliveries.filter(({ deliveredAt }) => deliveredAt !== null).length}{' '}
                    of {formatCount(deliveries.length, 'thread')} · <RelativeTime at={sentAt} />
                  </small>
                </div>
              </li>
            ))}
        </Rows>
      </Section>
      <Section title="Working memory" hint="Shared within a project, for a day">
        <Rows empty="Nothing is being held.">
          {workingMemory.map(({ key, value, scope, threadId, expiresAt }) => (
            <li key={`${threadId ?? ''} ${key}`}>
              <div>
                <p>{value}</p>
                <small>
                  <code>{key}</code> · {scope !== null && `${scope} · `}
                  {formatDuration(Math.max(0, expiresAt - at))} left
                </small>
              </div>
            </li>
          ))}
        </Rows>
      </Section>
      <Section title="Queue" hint="Chat first, then forks, then background work">
        <Rows empty="Nothing is waiting for a slot." left={queue.length - MOST_ROWS}>
          {queued.map((thread) => (
            <li key={thread.id}>
              <div>
                <Link href={`/threads/${thread.id}`}>{thread.title}</Link>
                <small>
                  Priority {thread.priority}
                  {thread.failure && ` · ${thread.failure.message}`}
                </small>
              </div>
              <ThreadActions thread={thread} />
            </li>
          ))}
        </Rows>
      </Section>
    </div>
  );
}
