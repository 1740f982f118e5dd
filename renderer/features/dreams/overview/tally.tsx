import type { ReactNode } from 'react';
import type { Tally } from '#shared/api/dream.ts';
import styles from './dream-table.module.css';

export const FATES = [
  { fate: 'accepted', name: 'Accepted', colour: 'var(--success)' },
  { fate: 'rejected', name: 'Rejected', colour: 'var(--border-strong)' },
  { fate: 'waiting', name: 'Waiting', colour: 'var(--accent)' },
] as const;

export function TallyCell({ tally }: { tally: Tally }): ReactNode {
  if (tally.proposed === 0) return <td className={styles.none}>None</td>;
  const fates = FATES.filter(({ fate }) => tally[fate] > 0);
  return (
    <td>
      <span className={styles.tally}>
        {tally.proposed} proposed
        <span className={styles.bar}>
          {fates.map(({ fate, colour }) => (
            <i key={fate} style={{ flex: tally[fate], background: colour }} />
          ))}
        </span>
      </span>
      <small>{fates.map(({ fate }) => `${tally[fate]} ${fate}`).join(', ')}</small>
    </td>
  );
}
