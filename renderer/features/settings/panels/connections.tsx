import { type ReactNode, useState } from 'react';
import { AFTER_CONNECTING, type ClientName, type Connection, type FileChange } from '#shared/api/connect.ts';
import {
  Badge,
  Button,
  Callout,
  Dialog,
  Loaded,
  navigate,
  Section,
  toast,
  useAction,
  useQuery,
} from '../../../ui/index.ts';
import { NarrowingSuggestion } from '../../clients/index.ts';
import { Row, Rows } from '../controls/rows.tsx';
import styles from '../settings.module.css';

const GAINS: Record<ClientName, string> = {
  'claude-code': 'Gets your memory with each prompt, and adds what it learns.',
  'claude-desktop': 'Can recall and propose.',
  cursor: 'Can recall and propose.',
  codex: 'Gets your memory with each prompt, and adds what it learns.',
};

interface Wish extends Pick<Connection, 'client' | 'title'> {
  connected: boolean;
}

function Diff({ file, diff }: FileChange): ReactNode {
  const hunks = diff.slice(Math.max(diff.indexOf('@@'), 0)).trimEnd();
  return (
    <figure className={styles.diff}>
      <figcaption>{file}</figcaption>
      <pre tabIndex={0}>
        {hunks.split('\n').map((line, index) => (
          <span key={index} data-mark={line[0]}>
            {line}
          </span>
        ))}
      </pre>
    </figure>
  );
}

function ChangeDialog({ client, title, connected, onClose }: Wish & { onClose: () => void }): ReactNode {
  const set = useAction('connect.set', { inline: true });
  const preview = useQuery('connect.set', { client, connected, preview: true });
  const verb = connected ? 'Connect' : 'Disconnect';

  async function apply(): Promise<void> {
    if (!(await set.run({ client, connected }))) return;
    toast(`${title} is ${connected ? 'connected' : 'disconnected'}`, {
      body: `Restart it for the change to show. ${(connected && AFTER_CONNECTING[client]) || ''}`,
    });
    onClose();
  }

  return (
    <Dialog
      wide
      title={`${verb} ${title}?`}
      description="This is all that changes. A file that is there already is copied first."
      onClose={onClose}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button variant="primary" busy={set.pending} disabled={!preview.data} onClick={() => void apply()}>
            {verb}
          </Button>
        </>
      }
    >
      <Loaded query={preview}>{({ changes }) => changes.map((each) => <Diff key={each.file} {...each} />)}</Loaded>
      {set.error && <Callout tone="danger">{set.error.message}</Callout>}
    </Dialog>
  );
}

function ClientRow({ connection, onWish }: { connection: Connection; onWish: (wish: Wish) => void }): ReactNode {
  const { client, title, state, problem } = connection;
  const outdated = connection.beforeGrants
    ? 'It still works. Updating brings the new hooks, and narrows what it reads unless you have chosen that.'
    : 'It points to another copy of Reverie, or another store.';
  const button = (verb: string, connected: boolean): ReactNode => (
    <Button aria-label={`${verb} ${title}`} onClick={() => onWish({ client, title, connected })}>
      {verb}…
    </Button>
  );
  return (
    <Row
      title={
        <>
          {title}
          {state === 'connected' && <Badge tone="success">Connected</Badge>}
          {state === 'outdated' && <Badge tone="warning">Out of date</Badge>}
          {problem !== null && <Badge tone="danger">Unreadable</Badge>}
        </>
      }
      hint={problem ?? (state === 'outdated' ? outdated : GAINS[client])}
    >
      {state !== 'connected' && problem === null && button(state === 'outdated' ? 'Update' : 'Connect', true)}
      {state !== 'disconnected' && button('Disconnect', false)}
    </Row>
  );
}

export function ConnectionsPanel(): ReactNode {
  const connections = useQuery('connect.list', {});
  const [wish, setWish] = useState<Wish | null>(null);
  return (
    <Section
      title="Connections"
      hint="Share this memory with other tools. What they propose goes through your review."
      actions={<Button onClick={() => navigate('/clients')}>What each may read</Button>}
    >
      <NarrowingSuggestion />
      <Loaded query={connections}>
        {(listed) => (
          <Rows>
            {listed.map((connection) => (
              <ClientRow key={connection.client} connection={connection} onWish={setWish} />
            ))}
          </Rows>
        )}
      </Loaded>
      {wish && <ChangeDialog {...wish} onClose={() => setWish(null)} />}
    </Section>
  );
}
