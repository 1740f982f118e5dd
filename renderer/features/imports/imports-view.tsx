import type { ReactNode } from 'react';
import { useSearch } from 'wouter';
import { SECOND } from '#shared/time.ts';
import {
  Button,
  Callout,
  Card,
  formatNumber,
  Loaded,
  navigate,
  PageBody,
  PageHeader,
  Progress,
  Section,
  useQuery,
} from '../../ui/index.ts';
import { LanguageAdvice } from '../settings/index.ts';
import { Chooser } from './chooser.tsx';
import { UsualFolders, WatchedFolders } from './folders.tsx';
import { isWorking, useFlow } from './flow.ts';
import styles from './imports.module.css';
import { PastImportRow } from './past-import.tsx';
import { PreviewCard, ResultCard, WorkingCard } from './steps.tsx';

function EmbeddingProgress(): ReactNode {
  const status = useQuery('recall.status', {}, { everyMs: 2 * SECOND }).data;
  if (!status || status.unembedded === 0) return null;
  if (status.model === null) {
    return (
      <Callout actions={<Button onClick={() => navigate('/settings/recall')}>Choose a model</Button>}>
        Your history can be searched by its words. Searching by meaning needs an embedding model.
      </Callout>
    );
  }
  const total = status.embedded + status.unembedded;
  return (
    <Card className={styles.step}>
      <div className={styles.row}>
        <h2>Embedding, newest first</h2>
        <span className={styles.end}>
          {formatNumber(status.embedded)} of {formatNumber(total)}
        </span>
      </div>
      <Progress label="Embedding" share={status.embedded / total} />
      <p className={styles.faint}>Everything can already be found by its words. This adds search by meaning.</p>
    </Card>
  );
}

function CurrentStep(): ReactNode {
  const flow = useFlow();
  const isLooking = new URLSearchParams(useSearch()).has('look');
  if (isWorking(flow)) return <WorkingCard {...flow} />;
  if (flow.step === 'previewed') return <PreviewCard previewed={flow} />;
  if (flow.step === 'imported') return <ResultCard report={flow.report} />;
  return (
    <>
      {flow.step === 'failed' && <Callout tone="danger">{flow.message}</Callout>}
      {isLooking ? <UsualFolders /> : <Chooser />}
    </>
  );
}

export function ImportsView(): ReactNode {
  const list = useQuery('imports.list', {});
  const latest = list.data?.imports.find(({ state }) => state === 'done');
  return (
    <>
      <PageHeader title="Import" />
      <PageBody narrow>
        <div className={styles.step}>
          <CurrentStep />
          {latest && <LanguageAdvice key={latest.id} />}
          <EmbeddingProgress />
        </div>
        <WatchedFolders />
        <Section title="Past imports" hint="Importing again adds only what is new.">
          <Loaded query={list}>
            {({ imports }) =>
              imports.length === 0 ? (
                <p className={styles.faint}>None yet. Each import will be listed here, and can be undone as a whole.</p>
              ) : (
                <ul>
                  {imports.map((past) => (
                    <PastImportRow key={past.id} past={past} />
                  ))}
                </ul>
              )
            }
          </Loaded>
        </Section>
      </PageBody>
    </>
  );
}
