import type { ReactNode } from 'react';
import type { Inspection } from '#shared/api/memory.ts';
import { Badge, formatCount } from '../../../ui/index.ts';
import { BlockRow } from '../block-row.tsx';
import { EdgeVerdict } from '../edge-verdict.tsx';
import { capitalise, EDGE_WORDS } from '../words.ts';
import styles from './inspector.module.css';
import { Part } from './part.tsx';

const STATE_ORDER = { proposed: 0, approved: 1, rejected: 2 };

export function Edges({ edgesIn, edgesOut }: Inspection): ReactNode {
  const edges = [
    ...edgesOut.map((edge) => ({ ...edge, words: EDGE_WORDS[edge.type].out })),
    ...edgesIn.map((edge) => ({ ...edge, words: EDGE_WORDS[edge.type].in })),
  ].sort((one, other) => STATE_ORDER[one.state] - STATE_ORDER[other.state]);
  if (edges.length === 0) return null;
  return (
    <Part title="Edges">
      <ul className={styles.stack}>
        {edges.map(({ id, words, state, citations, other, reason, proposalId }) => (
          <li key={id}>
            <p className={styles.caption}>
              {words}
              {state !== 'approved' && (
                <Badge tone={state === 'proposed' ? 'accent' : 'neutral'}>{capitalise(state)}</Badge>
              )}
              {citations > 0 && <span>· cited together {formatCount(citations, 'time')}</span>}
            </p>
            <BlockRow block={other} />
            {state === 'proposed' && proposalId !== null && (
              <div className={styles.verdict}>
                {reason && <p className={styles.faint}>{reason}</p>}
                <EdgeVerdict proposalId={proposalId} />
              </div>
            )}
          </li>
        ))}
      </ul>
    </Part>
  );
}
