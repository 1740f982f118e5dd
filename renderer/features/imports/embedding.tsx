import type { ReactNode } from 'react';
import { SECOND } from '#shared/time.ts';
import { Button, Callout, Card, formatNumber, navigate, Progress, useQuery } from '../../ui/index.ts';
import styles from './imports.module.css';

export function EmbeddingProgress(): ReactNode {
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
