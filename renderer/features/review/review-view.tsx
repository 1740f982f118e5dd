import { Keyboard, UserCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useParams } from 'wouter';
import {
  formatNumber,
  IconButton,
  navigate,
  PageHeader,
  Select,
  Tabs,
  useAction,
  useHotkeys,
  useQuery,
} from '../../ui/index.ts';
import { History } from './history.tsx';
import { Queue } from './queue/queue.tsx';
import { Shortcuts } from './shortcuts.tsx';

const POLICIES = [
  { value: 'manual', label: 'Only you decide', hint: 'Nothing is kept until you approve it' },
  { value: 'assisted', label: 'Reverie advises', hint: 'Its advice applies a day after you could have seen it' },
  { value: 'auto', label: 'Reverie decides', hint: 'At once, but never what you asked for, or a removal' },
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

export function ReviewView(): ReactNode {
  const { id } = useParams<{ id?: string }>();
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
            <Policy />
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
      {tab === 'history' ? <History /> : <Queue key={id} linkedId={id} />}
      {helping && <Shortcuts onClose={() => setHelping(false)} />}
    </>
  );
}
