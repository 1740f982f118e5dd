import { MessageCircle, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { ThreadDetail } from '#shared/api/threads.ts';
import {
  Button,
  Callout,
  conversationPath,
  formatMoney,
  IconButton,
  Loaded,
  navigate,
  RelativeTime,
  Section,
  useQuery,
} from '../../ui/index.ts';
import { Approvals } from '../tools/index.ts';
import { ThreadFiles } from './files.tsx';
import { StateBadge, StateIcon, ThreadActions } from './state.tsx';
import styles from './threads.module.css';

const KINDS = { conversation: 'Conversation', fork: 'Fork', job: 'Background work' } as const;

function Facts({ detail: { thread, forks, files, costUsd } }: { detail: ThreadDetail }): ReactNode {
  return (
    <>
      <div className={styles.title}>
        <h2>{thread.title}</h2>
        <IconButton icon={X} label="Close details" onClick={() => navigate('/threads')} />
      </div>
      <dl className={styles.facts}>
        <dt>State</dt>
        <dd>
          <StateBadge state={thread.state} />
        </dd>
        <dt>Kind</dt>
        <dd>{KINDS[thread.kind]}</dd>
        <dt>Priority</dt>
        <dd>{thread.priority}</dd>
        <dt>Started</dt>
        <dd>
          <RelativeTime at={thread.createdAt} />
        </dd>
        <dt>Cost</dt>
        <dd>{formatMoney(costUsd)}</dd>
        {thread.scope !== null && (
          <>
            <dt>Project</dt>
            <dd>{thread.scope}</dd>
          </>
        )}
        {thread.folder !== null && (
          <>
            <dt>May read</dt>
            <dd>{thread.folder}</dd>
          </>
        )}
      </dl>
      {thread.failure && (
        <Callout tone={thread.state === 'failed' ? 'danger' : 'warning'}>{thread.failure.message}</Callout>
      )}
      <Approvals threadId={thread.id} />
      <div className={styles.buttons}>
        {thread.kind !== 'job' && (
          <Button size="sm" icon={MessageCircle} onClick={() => navigate(conversationPath(thread.id))}>
            Open transcript
          </Button>
        )}
        <ThreadActions thread={thread} />
      </div>
      {forks.length > 0 && (
        <Section title="Forks">
          <ul className={styles.rows}>
            {forks.map(({ id, title, state }) => (
              <li key={id}>
                <StateIcon state={state} />
                <Link href={`/threads/${id}`}>{title}</Link>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {files.length > 0 && (
        <Section title="Scratch files">
          <ThreadFiles threadId={thread.id} />
        </Section>
      )}
    </>
  );
}

export function Detail({ id }: { id: string }): ReactNode {
  const detail = useQuery('threads.show', { id }, { keepPrevious: true });
  return (
    <section aria-label="Thread details" className={styles.detail}>
      <Loaded query={detail}>{(data) => <Facts detail={data} />}</Loaded>
    </section>
  );
}
