import { GitFork } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useParams } from 'wouter';
import type { ThreadsOverview } from '#shared/api/threads.ts';
import { DAY, HOUR, MINUTE, SECOND } from '#shared/time.ts';
import {
  Badge,
  Button,
  Callout,
  EmptyState,
  formatDuration,
  formatNumber,
  Loaded,
  navigate,
  PageBody,
  PageHeader,
  Section,
  Segmented,
  useQuery,
} from '../../ui/index.ts';
import { Detail } from './detail.tsx';
import { SharedState } from './shared-state.tsx';
import styles from './threads.module.css';
import { Tree } from './tree.tsx';

const WINDOWS = [
  { value: 5 * MINUTE, label: '5 min' },
  { value: HOUR, label: 'Hour' },
  { value: DAY, label: 'Day' },
  { value: 7 * DAY, label: 'Week' },
];
/** A running thread's bar grows without any write to the store. */
const REDRAW_MS = 2 * SECOND;

function Overview({ overview, selectedId }: { overview: ThreadsOverview; selectedId?: string }): ReactNode {
  const { threads, workingMemory, slowedUntil, at } = overview;
  if (threads.length === 0 && workingMemory.length === 0) {
    return (
      <EmptyState
        icon={GitFork}
        title="Nothing has run in this time"
        actions={<Button onClick={() => navigate('/chat')}>Go to chat</Button>}
      >
        Ask for something with several parts, such as a trip, and Reverie forks a thread for each. They show here,
        beside its background work.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      {slowedUntil !== null && slowedUntil > at && (
        <Callout tone="warning">
          The model’s rate limit was reached. Every thread carries on in {formatDuration(slowedUntil - at)}.
        </Callout>
      )}
      <Section title="Who ran when" hint="Time in which nothing ran is folded away">
        <Tree overview={overview} selectedId={selectedId} />
      </Section>
      <SharedState overview={overview} />
    </PageBody>
  );
}

export function ThreadsView(): ReactNode {
  const { id } = useParams<{ id?: string }>();
  const [windowMs, setWindowMs] = useState(HOUR);
  const query = useQuery('threads.overview', { windowMs }, { keepPrevious: true, everyMs: REDRAW_MS });
  const { data } = query;
  return (
    <>
      <PageHeader
        title="Threads"
        actions={<Segmented label="How far back" value={windowMs} options={WINDOWS} onChange={setWindowMs} />}
      >
        {data && (
          <Badge tone={data.running > 0 ? 'accent' : 'neutral'}>
            {data.running} of {data.limit} running
          </Badge>
        )}
        {data && data.queue.length > 0 && <Badge>{formatNumber(data.queue.length)} queued</Badge>}
      </PageHeader>
      <div className={styles.panes}>
        <Loaded query={query}>{(overview) => <Overview overview={overview} selectedId={id} />}</Loaded>
        {id !== undefined && <Detail id={id} />}
      </div>
    </>
  );
}
