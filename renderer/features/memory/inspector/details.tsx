import { Fragment, type ReactNode } from 'react';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { CopyButton, formatDate, formatDateTime, formatPercent } from '../../../ui/index.ts';
import styles from './inspector.module.css';
import { Part } from './part.tsx';

function period(from: Instant | null, until: Instant | null): string | null {
  if (until === null) return from === null ? null : `Since ${formatDate(from)}`;
  return from === null ? `Until ${formatDate(until)}` : `${formatDate(from)} to ${formatDate(until)}`;
}

export function Details({ block }: { block: Block }): ReactNode {
  const facts = Object.entries({
    Summary: block.summary,
    Held: period(block.validFrom, block.validUntil),
    Believed: period(block.believedFrom, block.believedUntil),
    Confidence: block.confidence === null ? null : formatPercent(block.confidence),
    Resolved: block.resolvedAt === null ? null : formatDateTime(block.resolvedAt),
    Stored: formatDateTime(block.storedAt),
  }).filter(([, value]) => value !== null);
  return (
    <Part title="Details">
      <dl className={styles.details}>
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
        <dt>Id</dt>
        <dd>
          <code>{block.id}</code>
          <CopyButton text={block.id} label="Copy the id" />
        </dd>
      </dl>
    </Part>
  );
}
