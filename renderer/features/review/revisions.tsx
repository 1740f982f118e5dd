import type { ReactNode } from 'react';
import type { Input } from '#shared/api/index.ts';
import { useQuery } from '../../ui/index.ts';
import { ProposalCard } from './proposal-card.tsx';
import styles from './revisions.module.css';

/** The revisions that a correction calls for in what was derived from it. */
export function Revisions({ about }: { about: Input<'memory.revisions'> }): ReactNode {
  const proposals = useQuery('memory.revisions', about).data ?? [];
  if (proposals.length === 0) return null;
  return (
    <section aria-label="Memories that rested on a corrected one" className={styles.revisions}>
      {proposals.map((proposal) => (
        <div key={proposal.id}>
          {proposal.state === 'pending' && <p className={styles.reason}>{proposal.reason}</p>}
          <ProposalCard proposal={proposal} />
        </div>
      ))}
    </section>
  );
}
