import type { ReactNode } from 'react';
import type { Inspection } from '#shared/api/memory.ts';
import { formatDateTime, LEVELS, WordDiff } from '../../../ui/index.ts';
import { capitalise, STATUS_LABELS } from '../words.ts';
import styles from './inspector.module.css';
import { Part } from './part.tsx';

type Version = Inspection['versions'][number];

const DECIDERS = { user: 'you', agent: 'the agent' };

function whatChanged(before: Version | undefined, after: Version): string {
  if (!before) return after.tier === 'ltm' ? 'Remembered' : 'Noted';
  const changes = [
    before.status !== after.status &&
      (after.status === 'active' ? 'restored' : STATUS_LABELS[after.status].toLowerCase()),
    before.tier !== after.tier && (after.tier === 'ltm' ? 'made long-term' : 'made short-term'),
    before.level !== after.level && `moved to ${LEVELS[after.level].label.toLowerCase()}`,
    before.text !== after.text && 'reworded',
    before.tier === after.tier && before.type !== after.type && `filed as ${after.type}`,
    before.scope !== after.scope && `scoped to ${after.scope ?? 'everywhere'}`,
  ];
  return capitalise(changes.filter(Boolean).join(', ') || 'updated');
}

export function Versions({ versions }: Pick<Inspection, 'versions'>): ReactNode {
  const rows = versions.map((version, index) => {
    const before = versions[index - 1];
    return (
      <li key={version.version}>
        <p className={styles.caption}>
          {whatChanged(before, version)}
          {version.by && ` by ${DECIDERS[version.by]}`}
          <span>· {formatDateTime(version.at)}</span>
        </p>
        {before?.text !== version.text && <WordDiff before={before?.text ?? version.text} after={version.text} />}
      </li>
    );
  });
  return (
    <Part title="Versions">
      <ol className={styles.stack}>{rows.toReversed()}</ol>
    </Part>
  );
}
