import { Activity } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Finding, Health } from '#shared/api/explore.ts';
import {
  Button,
  Callout,
  EmptyState,
  Loaded,
  navigate,
  PageBody,
  PageHeader,
  Segmented,
  useQuery,
} from '../../../ui/index.ts';
import { EdgeStates, Growth, MostCited, Spend, Weights } from './charts.tsx';
import { Figures } from './figures.tsx';
import styles from './health.module.css';

const RANGES = [
  { value: 30, label: '30 days' },
  { value: 90, label: '90 days' },
  { value: 365, label: 'A year' },
];

const REMEDIES: Record<Finding['kind'], { label: string; path: string }> = {
  spike: { label: 'See what is running', path: '/threads' },
  'unreviewed-edges': { label: 'Review them', path: '/review' },
  'collapsing-weights': { label: 'Open the library', path: '/memory' },
  'core-full': { label: 'Open About me', path: '/memory/about' },
};

function Findings({ findings }: Pick<Health, 'findings'>): ReactNode {
  return (
    <section aria-label="Findings" className={styles.findings}>
      {findings.length === 0 && (
        <Callout tone="success">
          <b>The memory looks healthy.</b> Short-term memory has no spike, edges are not piling up, and weights are
          holding.
        </Callout>
      )}
      {findings.map(({ kind, title, detail }) => (
        <Callout
          key={kind}
          tone="warning"
          actions={
            <Button size="sm" onClick={() => navigate(REMEDIES[kind].path)}>
              {REMEDIES[kind].label}
            </Button>
          }
        >
          <b>{title}.</b> {detail}
        </Callout>
      ))}
    </section>
  );
}

function Report({ stats, growth, findings }: Health): ReactNode {
  if (stats.blocks === 0)
    return (
      <EmptyState
        icon={Activity}
        title="Nothing to measure yet"
        actions={<Button onClick={() => navigate('/import')}>Import your history</Button>}
      >
        Once Reverie remembers something, this page shows how its memory grows, fades and is used.
      </EmptyState>
    );
  return (
    <>
      <div className={styles.summary}>
        <Findings findings={findings} />
        <Figures stats={stats} />
      </div>
      <div className={styles.charts}>
        <Growth tier="ltm" growth={growth} />
        <Growth tier="stm" growth={growth} />
        <Weights weights={stats.weights} />
        <Spend />
        <MostCited blocks={stats.mostCited} />
        <EdgeStates edges={stats.edges} />
      </div>
    </>
  );
}

export function HealthView(): ReactNode {
  const [days, setDays] = useState(30);
  const health = useQuery('memory.health', { days }, { keepPrevious: true });
  return (
    <>
      <PageHeader
        title="Health"
        actions={<Segmented label="Period" value={days} options={RANGES} onChange={setDays} />}
      />
      <PageBody>
        <Loaded query={health}>{(report) => <Report {...report} />}</Loaded>
      </PageBody>
    </>
  );
}
