import type { ReactNode } from 'react';
import { Callout, Loaded, PageBody, PageHeader, Section, useQuery } from '../../ui/index.ts';
import { Chooser } from './chooser.tsx';
import { EmbeddingProgress } from './embedding.tsx';
import { isWorking, useFlow } from './flow.ts';
import styles from './imports.module.css';
import { PastImportRow } from './past-import.tsx';
import { PreviewCard, ResultCard, WorkingCard } from './steps.tsx';

function CurrentStep(): ReactNode {
  const flow = useFlow();
  if (isWorking(flow)) return <WorkingCard {...flow} />;
  if (flow.step === 'previewed') return <PreviewCard paths={flow.paths} preview={flow.preview} />;
  if (flow.step === 'imported') return <ResultCard report={flow.report} />;
  return (
    <>
      {flow.step === 'failed' && <Callout tone="danger">{flow.message}</Callout>}
      <Chooser />
    </>
  );
}

export function ImportsView(): ReactNode {
  const list = useQuery('imports.list', {});
  return (
    <>
      <PageHeader title="Import" />
      <PageBody narrow>
        <div className={styles.step}>
          <CurrentStep />
          <EmbeddingProgress />
        </div>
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
