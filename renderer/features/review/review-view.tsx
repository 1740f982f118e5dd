import { Keyboard, UserCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Redirect, useParams, useSearchParams } from 'wouter';
import {
  formatNumber,
  ErrorState,
  IconButton,
  Loading,
  navigate,
  PageHeader,
  Segmented,
  Select,
  Tabs,
  useAction,
  useHotkeys,
  useQuery,
} from '../../ui/index.ts';
import { Groups } from './groups/groups.tsx';
import { History } from './history.tsx';
import { Queue } from './queue/queue.tsx';
import styles from './review.module.css';
import { Shortcuts } from './shortcuts.tsx';

const POLICIES = [
  { value: 'manual', label: 'Only you decide', hint: 'Nothing is kept until you approve it' },
  { value: 'assisted', label: 'Reverie advises', hint: 'Its advice applies a day after you could have seen it' },
  { value: 'auto', label: 'Reverie decides', hint: 'At once, but never what you asked for, or a removal' },
] as const;

const WAYS = [
  { value: 'pages', label: 'By page' },
  { value: 'queue', label: 'One by one' },
] as const;

function Policy(): ReactNode {
  const settings = useQuery('settings.get', {}).data;
  const set = useAction('settings.set');
  return (
    settings && (
      <Select
        quiet
        icon={UserCheck}
        label="Who decides"
        value={settings.review}
        options={POLICIES}
        onChange={(review) => void set.run({ review })}
      />
    )
  );
}

/** By page, unless no page has enough waiting to make a group. */
function Opening(): ReactNode {
  const [query] = useSearchParams();
  const review = useQuery('pages.review', { batchId: query.get('batch') ?? undefined });
  if (review.error) return <ErrorState error={review.error} onRetry={review.refetch} />;
  if (!review.data || (review.isFetching && !review.isFetchedAfterMount)) return <Loading />;
  const byPage = !query.has('origin') && review.data.groups.some(({ page, total }) => page !== null && total > 1);
  return <Redirect to={wayPath(byPage ? 'pages' : 'queue', query)} replace />;
}

function wayPath(way: 'pages' | 'queue', query: URLSearchParams): string {
  return query.size > 0 ? `/review/${way}?${query}` : `/review/${way}`;
}

/** What follows `/review` is one of three fixed words, or a proposal's id. */
function Body({ id }: { id: string | undefined }): ReactNode {
  if (id === undefined) return <Opening />;
  if (id === 'history') return <History />;
  return id === 'pages' ? <Groups /> : <Queue key={id} linkedId={id === 'queue' ? undefined : id} />;
}

export function ReviewView(): ReactNode {
  const { id } = useParams<{ id?: string }>();
  const [query] = useSearchParams();
  const tab = id === 'history' ? 'history' : 'queue';
  const pending = useQuery('proposals.count', {}).data?.pending ?? 0;
  const [helping, setHelping] = useState(false);
  useHotkeys({ 'Shift+?': () => setHelping(true) });
  return (
    <>
      <PageHeader
        title="Review"
        actions={
          <>
            {tab === 'queue' && id !== undefined && pending > 0 && (
              <Segmented
                label="Way of reviewing"
                value={id === 'pages' ? id : 'queue'}
                options={WAYS}
                onChange={(way) => navigate(wayPath(way, query))}
              />
            )}
            <div className={styles.policy}>
              <Policy />
            </div>
            <IconButton icon={Keyboard} label="Keyboard shortcuts" keys="?" onClick={() => setHelping(true)} />
          </>
        }
      >
        <Tabs
          label="Review"
          value={tab}
          options={[
            { value: 'queue', label: pending > 0 ? `Waiting ${formatNumber(pending)}` : 'Waiting' },
            { value: 'history', label: 'History' },
          ]}
          onChange={(next) => navigate(next === 'history' ? '/review/history' : '/review')}
        />
      </PageHeader>
      <Body id={id} />
      {helping && <Shortcuts byPage={id === 'pages'} onClose={() => setHelping(false)} />}
    </>
  );
}
