import type { ReactNode } from 'react';
import type { Stats } from '#shared/api/explore.ts';
import { formatCount, formatNumber, Progress } from '../../../ui/index.ts';
import styles from './health.module.css';

function Figure({ name, value, children }: { name: string; value: number; children: ReactNode }): ReactNode {
  return (
    <div>
      <dt>{name}</dt>
      <dd className={styles.value}>{formatNumber(value)}</dd>
      <dd>{children}</dd>
    </div>
  );
}

export function Figures({ stats }: { stats: Stats }): ReactNode {
  const { tiers, levelsByTier, dreamBucket, pendingProposals, unembedded, blocks } = stats;
  const { ltm, stm } = levelsByTier;
  return (
    <dl className={styles.figures}>
      <Figure name="Long-term" value={tiers.ltm}>
        {formatNumber(ltm.core)} core, {formatNumber(ltm.knowledge)} knowledge
      </Figure>
      <Figure name="Short-term" value={tiers.stm}>
        {formatCount(stm.message, 'message')}, {formatCount(stm.episode, 'episode')},{' '}
        {formatCount(stm.knowledge, 'note')}
      </Figure>
      <Figure name="Dream bucket" value={dreamBucket}>
        {pendingProposals === 0
          ? 'Nothing waits for review'
          : `of ${formatCount(pendingProposals, 'proposal')} to review`}
        <Progress label="Share of the queue that came from dreams" share={dreamBucket / (pendingProposals || 1)} />
      </Figure>
      <Figure name="Not yet embedded" value={unembedded}>
        {unembedded === 0 ? 'All can be found by meaning' : 'Found by their words alone'}
        <Progress label="Share that is embedded" share={Math.max(0, 1 - unembedded / blocks)} />
      </Figure>
    </dl>
  );
}
