import { type ReactNode, useState } from 'react';
import { useSearchParams } from 'wouter';
import { replaceCitations } from '#shared/citations.ts';
import { type Thread, UNFINISHED_STATES } from '#shared/thread.ts';
import { SECOND } from '#shared/time.ts';
import { useEngineEvent, useQuery } from '../../../ui/index.ts';
import { STATES, StateIcon, ThreadActions, ThreadFiles } from '../../threads/index.ts';
import styles from './forks.module.css';
import { hear, type Heard, textSoFar } from './streamed-text.ts';

const GLIMPSE_CHARS = 110;

function plain(markdown: string): string {
  return replaceCitations(markdown, () => '').replace(/[*#`]/g, '');
}

/** The end of what a fork is writing, or the start of what it found. */
function useGlimpse({ id, state, failure }: Thread): string {
  const page = useQuery(
    'conversations.messages',
    { id, limit: 1 },
    { everyMs: state === 'running' ? 2 * SECOND : undefined },
  ).data;
  const [heard, setHeard] = useState<Heard | null>(null);
  useEngineEvent('chat.delta', (delta) => {
    if (delta.threadId === id) setHeard((current) => hear(current, delta));
  });

  if (state === 'failed' && failure) return failure.message;
  if (page?.inProgress && page.inProgress.activity.givesUpInMs !== null) return page.inProgress.activity.words;
  const writing = UNFINISHED_STATES.includes(state) ? plain(textSoFar(page?.inProgress?.text ?? '', heard)) : '';
  if (writing.length > GLIMPSE_CHARS) return `…${writing.slice(-GLIMPSE_CHARS)}`;
  return (
    writing ||
    (page?.inProgress?.steps.at(-1)?.detail ?? plain(page?.messages.at(-1)?.text.slice(0, 3 * GLIMPSE_CHARS) ?? ''))
  );
}

function ForkCard({ fork }: { fork: Thread }): ReactNode {
  const [, setSearch] = useSearchParams();
  const glimpse = useGlimpse(fork);
  return (
    <button type="button" className={styles.card} onClick={() => setSearch({ fork: fork.id })}>
      <span className={styles.heading}>
        <StateIcon state={fork.state} />
        <b className="truncate">{fork.title}</b>
        <small>{STATES[fork.state].label}</small>
      </span>
      <span className={styles.glimpse}>{glimpse}</span>
    </button>
  );
}

export function Forks({ forks }: { forks: Thread[] }): ReactNode {
  if (forks.length === 0) return null;
  return (
    <ul aria-label="Forks" className={styles.forks}>
      {forks.map((fork) => (
        <li key={fork.id}>
          <ForkCard fork={fork} />
          {fork.state === 'done' && <ThreadFiles threadId={fork.id} />}
          {(fork.state === 'failed' || fork.state === 'cancelled') && <ThreadActions thread={fork} />}
        </li>
      ))}
    </ul>
  );
}
