import type { ReactNode } from 'react';
import { SECOND } from '#shared/time.ts';
import { Button, formatNumber, Progress, Section, toast, useAction, useQuery } from '../../../ui/index.ts';
import { Row, Rows, TypedRow } from '../controls/rows.tsx';
import { OfflineNotice } from '../models/offline.tsx';
import { ModelPicker } from '../models/picker.tsx';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';

export function EmbeddingPicker({ settings }: PanelProps): ReactNode {
  const problem = useQuery('models.status', {}).data?.embedding.problem ?? null;
  return <ModelPicker kind="embedding" current={settings.embeddingModel} problem={problem} />;
}

function IndexRow(): ReactNode {
  const status = useQuery('recall.status', {}, { everyMs: 2 * SECOND }).data;
  const reindex = useAction('recall.reindex');
  if (!status) return null;
  const { model, embedded, unembedded } = status;
  const total = embedded + unembedded;

  if (model === null) return <Row title="Index" hint="With no embedding model, recall goes by words alone." />;
  if (unembedded > 0) {
    const hint = `${formatNumber(embedded)} of ${formatNumber(total)}. The rest can be found by their words meanwhile.`;
    return (
      <Row title="Indexing in the background" hint={hint}>
        <Progress className={styles.wide} label="Indexing" share={embedded / total} />
      </Row>
    );
  }
  const rebuild = async (): Promise<void> => {
    if (await reindex.run({})) toast('The index has been rebuilt');
  };
  return (
    <Row title="Index" hint={`Up to date: ${formatNumber(embedded)} embedded.`}>
      <Button busy={reindex.pending} disabled={total === 0} onClick={() => void rebuild()}>
        Rebuild
      </Button>
    </Row>
  );
}

export function RecallPanel({ settings }: PanelProps): ReactNode {
  return (
    <>
      <Section
        title="Embedding model"
        hint="It finds memories by meaning, and always runs on this machine. A change reindexes in the background."
      >
        <OfflineNotice />
        <EmbeddingPicker settings={settings} />
      </Section>
      <Section title="Recall">
        <Rows>
          <IndexRow />
          <TypedRow
            settings={settings}
            name="contextTokens"
            label="Recalled memory in each turn"
            hint="More misses less, and costs more."
            unit="tokens"
          />
          <TypedRow
            settings={settings}
            name="coreTokens"
            label="Core memory"
            hint="Who you are. It is in every prompt."
            unit="tokens"
          />
        </Rows>
      </Section>
    </>
  );
}
