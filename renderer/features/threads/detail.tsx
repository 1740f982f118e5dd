import { FolderOpen, MessageCircle, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ScratchFile, ThreadDetail } from '#shared/api/threads.ts';
import {
  Button,
  Callout,
  conversationPath,
  CopyButton,
  Dialog,
  formatBytes,
  formatMoney,
  IconButton,
  Loaded,
  navigate,
  RelativeTime,
  Section,
  toastError,
  usePlatform,
  useQuery,
} from '../../ui/index.ts';
import { StateBadge, StateIcon, ThreadActions } from './state.tsx';
import styles from './threads.module.css';

const KINDS = { conversation: 'Conversation', fork: 'Fork', job: 'Background work' } as const;

function FileDialog({
  threadId,
  file,
  onClose,
}: {
  threadId: string;
  file: ScratchFile;
  onClose: () => void;
}): ReactNode {
  const content = useQuery('threads.readFile', { id: threadId, name: file.name });
  const { reveal } = usePlatform();
  return (
    <Dialog
      wide
      title={file.name}
      onClose={onClose}
      actions={
        <>
          <CopyButton text={content.data?.text ?? ''} />
          {reveal && (
            <Button icon={FolderOpen} onClick={() => void reveal(file.path).catch(toastError)}>
              Show in folder
            </Button>
          )}
          <Button onClick={onClose}>Close</Button>
        </>
      }
    >
      <Loaded query={content}>
        {({ text }) => (
          <pre tabIndex={0} className={styles.file}>
            {text}
          </pre>
        )}
      </Loaded>
    </Dialog>
  );
}

function Facts({ detail: { thread, forks, files, costUsd } }: { detail: ThreadDetail }): ReactNode {
  const [opened, setOpened] = useState<ScratchFile | null>(null);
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
          <ul className={styles.rows}>
            {files.map((file) => (
              <li key={file.name}>
                <div>
                  <button type="button" onClick={() => setOpened(file)}>
                    {file.name}
                  </button>
                </div>
                <small>{formatBytes(file.bytes)}</small>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {opened && <FileDialog threadId={thread.id} file={opened} onClose={() => setOpened(null)} />}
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
