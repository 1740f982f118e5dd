import { Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useParams } from 'wouter';
import type { ClientSummary } from '#shared/api/clients.ts';
import {
  Button,
  EmptyState,
  Loaded,
  navigate,
  PageBody,
  PageHeader,
  Section,
  Select,
  Tabs,
  useQuery,
} from '../../ui/index.ts';
import { Projects } from '../projects/index.ts';
import { ClientCard } from './client-card.tsx';
import styles from './clients.module.css';
import { Log } from './log.tsx';
import { NarrowingSuggestion } from './suggestion.tsx';

const TABS = [
  { value: 'access', label: 'Access' },
  { value: 'projects', label: 'Projects' },
] as const;
const ALL = '';

const connect = (): void => navigate('/settings/connections');

function Access({ clients }: { clients: readonly ClientSummary[] }): ReactNode {
  const [shown, setShown] = useState(ALL);
  if (clients.length === 0)
    return (
      <EmptyState
        icon={Plug}
        title="No client is connected"
        actions={
          <Button variant="primary" onClick={connect}>
            Connect a client
          </Button>
        }
      >
        Claude Code, Codex and others can use this memory. Here you choose what each may read, and see what it was
        given.
      </EmptyState>
    );
  const options = [
    { value: ALL, label: 'All clients' },
    ...clients.map(({ id, title }) => ({ value: id, label: title })),
  ];
  return (
    <PageBody narrow>
      <NarrowingSuggestion />
      <Section
        title="What each may read"
        hint="A change holds from the client’s next call."
        actions={<Button onClick={connect}>Connect another</Button>}
      >
        <div className={styles.cards}>
          {clients.map((client) => (
            <ClientCard key={client.id} client={client} />
          ))}
        </div>
      </Section>
      <Section
        title="What each was given"
        hint="A receipt holds ids, and no text. Each memory is shown as it is today."
        actions={<Select label="Client" value={shown} options={options} onChange={setShown} />}
      >
        <div>
          <Log key={shown} client={shown || undefined} />
        </div>
      </Section>
    </PageBody>
  );
}

export function ClientsView(): ReactNode {
  const tab = useParams<{ tab?: string }>().tab === 'projects' ? 'projects' : 'access';
  const list = useQuery('clients.list', {});
  return (
    <>
      <PageHeader title="Clients">
        <Tabs label="Clients" value={tab} options={TABS} onChange={(next) => navigate(`/clients/${next}`)} />
      </PageHeader>
      {tab === 'projects' ? (
        <Projects />
      ) : (
        <Loaded query={list}>{({ clients }) => <Access clients={clients} />}</Loaded>
      )}
    </>
  );
}
