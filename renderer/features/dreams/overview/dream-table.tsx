import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Dream } from '#shared/api/dream.ts';
import { formatDateTime, formatDuration, formatMoney } from '../../../ui/index.ts';
import { StateBadge } from '../../threads/index.ts';
import { modelOf, TRIGGERS } from '../words.ts';
import styles from './dream-table.module.css';
import { TallyCell } from './tally.tsx';

function Row({ dream }: { dream: Dream }): ReactNode {
  const { id, state, startedAt, endedAt, trigger, pressure, costUsd, candidates, edges } = dream;
  return (
    <tr>
      <th scope="row">
        <Link href={`/dreams/${id}`}>{formatDateTime(startedAt)}</Link>
        <small>{endedAt === null ? <StateBadge state={state} /> : `Took ${formatDuration(endedAt - startedAt)}`}</small>
      </th>
      <td>
        {TRIGGERS[trigger]}
        <small>Pressure {pressure.score.toFixed(2)}</small>
      </td>
      <TallyCell tally={candidates} />
      <TallyCell tally={edges} />
      <td>
        {formatMoney(costUsd)}
        <small>{modelOf(dream)}</small>
      </td>
    </tr>
  );
}

export function DreamTable({ dreams }: { dreams: readonly Dream[] }): ReactNode {
  return (
    <table aria-label="Dreams" className={styles.table}>
      <thead>
        <tr>
          {['When', 'Why', 'Candidates', 'Edges', 'Cost'].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {dreams.map((dream) => (
          <Row key={dream.id} dream={dream} />
        ))}
      </tbody>
    </table>
  );
}
