import { MoonStar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { MINUTE } from '#shared/time.ts';
import {
  Button,
  Callout,
  EmptyState,
  Loaded,
  navigate,
  PageBody,
  PageHeader,
  Section,
  useAction,
  useQuery,
} from '../../../ui/index.ts';
import { isUnderWay } from '../words.ts';
import { DreamChart } from './dream-chart.tsx';
import { DreamTable } from './dream-table.tsx';
import { Gauge } from './gauge.tsx';

const PAGE = 30;
const MOST_LISTED = 990;

export function Overview(): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  // The outlook counts minutes, which pass without a write to the store.
  const stats = useQuery('dream.stats', { limit }, { keepPrevious: true, everyMs: MINUTE });
  const start = useAction('dream.start');

  async function dreamNow(): Promise<void> {
    const dream = await start.run({});
    if (dream) navigate(`/dreams/${dream.id}?play`);
  }

  return (
    <>
      <PageHeader
        title="Dreams"
        actions={
          <Button variant="primary" icon={MoonStar} busy={start.pending} onClick={() => void dreamNow()}>
            {stats.data?.dreams.some(isUnderWay) ? 'Watch it dream' : 'Dream now'}
          </Button>
        }
      />
      <Loaded query={stats}>
        {({ warning, dreams, ...today }) => (
          <PageBody>
            {warning !== null && <Callout tone="warning">{warning}</Callout>}
            <Section title="Pressure" actions={<Link href="/settings/dreams">Settings</Link>}>
              <Gauge {...today} />
            </Section>
            {dreams.length === 0 ? (
              <EmptyState icon={MoonStar} title="No dreams yet">
                A dream looks for what no single conversation shows: a habit, a recurring failure, a contradiction. It
                only proposes.
              </EmptyState>
            ) : (
              <>
                <DreamChart dreams={dreams} />
                <DreamTable dreams={dreams} />
              </>
            )}
            {dreams.length === limit && limit < MOST_LISTED && (
              <Button onClick={() => setLimit(limit + PAGE)}>Show earlier dreams</Button>
            )}
          </PageBody>
        )}
      </Loaded>
    </>
  );
}
