import { Fragment, type ReactNode } from 'react';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { CopyButton, formatDate, formatDateTime, formatFactDay, formatPercent } from '../../../ui/index.ts';
import styles from './inspector.module.css';
import { Part } from './part.tsx';

function period(from: Instant | null, until: Instant | null, format: (at: Instant) => string): string | null {
  if (until === null) return from === null ? null : `Since ${format(from)}`;
  return from === null ? `Until ${format(until)}` : `${format(from)} to ${format(until)}`;
}

export function Details({ block }: { block: Block }): ReactNode {
  const facts = Object.entries({
    Summary: block.summary,
    Held: period(block.validFrom, block.validUntil, formatFactDay),
    Believed: period(block.believedFrom, block.believedUntil, formatDate),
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
