import type { ReactNode } from 'react';
import { FORMAT_NAMES, type ImportCounts, type ImportReport } from '#shared/api/imports.ts';
import { Badge, Callout, formatCount, formatDate, formatNumber } from '../../ui/index.ts';
import styles from './imports.module.css';

export function addsAnything({ messages, memories, updated }: ImportCounts): boolean {
  return messages + memories + updated > 0;
}

/** `2 conversations, 40 messages`: only what there is some of. */
export function describeCounts({ conversations, messages, memories, updated }: ImportCounts): string {
  const parts = [
    conversations > 0 && formatCount(conversations, 'conversation'),
    messages > 0 && formatCount(messages, 'message'),
    memories > 0 && formatCount(memories, 'memory', 'memories'),
    updated > 0 && formatCount(updated, 'update'),
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing new';
}

export function Formats({ formats }: Pick<ImportReport, 'formats'>): ReactNode {
  return formats.map((format) => <Badge key={format}>{FORMAT_NAMES[format]}</Badge>);
}

export function Findings({ report }: { report: ImportReport }): ReactNode {
  const { span, secretsMasked } = report;
  const figures = {
    Conversations: report.conversations,
    Messages: report.messages,
    'Memories to review': report.memories,
    'Already imported': report.duplicates,
    ...(report.updated > 0 && { 'Changed since': report.updated }),
  };
  return (
    <>
      <dl className={styles.figures}>
        {Object.entries(figures).map(([label, figure]) => (
          <div key={label}>
            <dt className={styles.faint}>{label}</dt>
            <dd data-zero={figure === 0}>{formatNumber(figure)}</dd>
          </div>
        ))}
      </dl>
      {span && (
        <p className={styles.faint}>
          Messages dated {[...new Set([formatDate(span.firstAt), formatDate(span.lastAt)])].join(' – ')}
        </p>
      )}
      {report.encodings.map(({ encoding, count, places }) => (
        <p key={encoding} className={styles.faint}>
          {formatCount(count, 'file')} read as {encoding}: {places.join(' · ')}
          {count > places.length && ' · …'}
        </p>
      ))}
      {secretsMasked > 0 && <Callout>Keys or tokens were masked in {formatCount(secretsMasked, 'message')}.</Callout>}
      {report.refused.map(({ message }, index) => (
        <Callout key={index} tone="warning">
          {message}
        </Callout>
      ))}
      <Skipped skipped={report.skipped} />
    </>
  );
}

export function Skipped({ skipped }: Pick<ImportReport, 'skipped'>): ReactNode {
  const total = skipped.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return null;
  return (
    <details className={styles.skipped}>
      <summary>{formatCount(total, 'record')} left out</summary>
      <p className={styles.faint}>
        Files hold more than what was said, such as tool calls and an app’s own bookkeeping, so a large number is
        normal.
      </p>
      <ul>
        {skipped.map(({ reason, count, places }) => (
          <li key={reason}>
            {formatNumber(count)} × {reason}
            <div className={styles.faint}>
              {places.join(' · ')}
              {count > places.length && ' · …'}
            </div>
          </li>
        ))}
      </ul>
    </details>
  );
}
