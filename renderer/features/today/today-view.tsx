import { Ellipsis, Folder, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Today } from '#shared/api/today.ts';
import type { Proposal } from '#shared/proposal.ts';
import {
  EmptyState,
  formatNumber,
  IconButton,
  Kbd,
  Loaded,
  Menu,
  MenuItem,
  PageBody,
  PageHeader,
  Select,
  useAction,
  useHotkeys,
  useNow,
  useQuery,
} from '../../ui/index.ts';
import { AllowNotifications } from './alerts.tsx';
import { Brief } from './brief.tsx';
import { byNearness, formatDay } from './days.ts';
import { Group, itemRows } from './group.tsx';
import { LapsingRow } from './lapsing-row.tsx';
import { NewReminder } from './new-reminder.tsx';
import { ProposalRow } from './proposal-row.tsx';
import { moveAmongRows } from './row.tsx';
import styles from './today.module.css';
import { REFRESH } from './use-items.ts';

/** No project's name is empty. */
const ALL_PROJECTS = '';
const KEYS = { 'j k': 'move', x: 'done', s: 'snooze', d: 'drop', a: 'approve', r: 'reject' };

function isBare({ due, coming, undated, lapsing, dream, review }: Today): boolean {
  return !dream && [due, coming, undated, lapsing, review.proposals].every(({ length }) => length === 0);
}

function Heading({ today: { day, zone, due } }: { today: Today }): ReactNode {
  const now = new Date(useNow());
  const elsewhere = now.toLocaleString('en', { timeZone: zone }) !== now.toLocaleString('en');
  return (
    <hgroup className={styles.heading}>
      <h2>{formatDay(day, { weekday: 'long' })}</h2>
      <p>
        {formatDay(day, { day: 'numeric', month: 'long' })}
        {elsewhere && ` in ${zone}`}
        {due.length > 0 && ` · ${formatNumber(due.length)} due`}
      </p>
    </hgroup>
  );
}

function Lists({ today }: { today: Today }): ReactNode {
  const { due, coming, undated, closed, lapsing, dream, review } = today;
  const { overdue = [], now = [] } = Object.groupBy(due, (item) => (item.overdue ? 'overdue' : 'now'));
  const proposalRows = (proposals: readonly Proposal[]): ReactNode[] =>
    proposals.map((proposal) => <ProposalRow key={proposal.id} proposal={proposal} here={today} />);
  return (
    <>
      <Group title="Overdue" tone="danger" rows={itemRows(overdue, today)} />
      <Group title="Due today" rows={itemRows(now, today)} />
      {Array.from(byNearness(coming, today), ([title, items]) => (
        <Group key={title} title={title} rows={itemRows(items, today)} />
      ))}
      <Group title="Open, with no date" rows={itemRows(undated, today)} />
      <Group
        title="Lapses soon"
        rows={lapsing.map((memory) => (
          <LapsingRow key={memory.id} memory={memory} here={today} />
        ))}
      />
      {dream && (
        <Group
          title="From the last dream"
          link={<Link href={`/dreams/${encodeURIComponent(dream.id)}`}>Replay it</Link>}
          rows={proposalRows(dream.proposals)}
        />
      )}
      <Group
        title="To review"
        link={<Link href="/review">{formatNumber(review.pending)} in Review</Link>}
        rows={proposalRows(review.proposals)}
      />
      <Group title="Closed today" rows={itemRows(closed, today)} />
    </>
  );
}

function Day({ today, scope }: { today: Today; scope: string | undefined }): ReactNode {
  const bare = isBare(today);
  return (
    <div className={styles.day}>
      <div className={styles.top}>
        <Heading today={today} />
        <Brief today={today} />
        <NewReminder scope={scope} />
      </div>
      {bare && (
        <EmptyState icon={Sun} title="Nothing needs you today">
          Reminders show here, and so does what you say in a conversation that you will do, or are waiting for.
        </EmptyState>
      )}
      <Lists today={today} />
      {!bare && (
        <p className={styles.keys}>
          {Object.entries(KEYS).map(([keys, does]) => (
            <span key={keys}>
              <Kbd keys={keys} /> {does}
            </span>
          ))}
        </p>
      )}
    </div>
  );
}

function Options(): ReactNode {
  const dailyBrief = useQuery('settings.get', {}).data?.dailyBrief ?? false;
  const set = useAction('settings.set');
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label="Options" />}>
      <MenuItem checked={dailyBrief} onSelect={() => void set.run({ dailyBrief: !dailyBrief })}>
        Have the model write a brief each day
      </MenuItem>
    </Menu>
  );
}

export function TodayView(): ReactNode {
  const [chosen, setChosen] = useState(ALL_PROJECTS);
  const projects = useQuery('memory.scopes', {}).data ?? [];
  const scope = projects.find((name) => name === chosen);
  const today = useQuery('today.get', { scope }, { ...REFRESH, keepPrevious: true });
  useHotkeys({ j: () => moveAmongRows(1), k: () => moveAmongRows(-1) });
  const options = [ALL_PROJECTS, ...projects].map((value) => ({ value, label: value || 'All projects' }));
  return (
    <>
      <PageHeader
        title="Today"
        actions={
          <>
            <AllowNotifications />
            {projects.length > 0 && (
              <Select
                quiet
                icon={Folder}
                label="Project"
                value={scope ?? ALL_PROJECTS}
                options={options}
                onChange={setChosen}
              />
            )}
            <Options />
          </>
        }
      />
      <PageBody narrow>
        <Loaded query={today}>{(data) => <Day today={data} scope={scope} />}</Loaded>
      </PageBody>
    </>
  );
}
