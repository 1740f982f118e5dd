import { Merge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Proposal } from '#shared/proposal.ts';
import { Button, LevelIcon, openInspector, Section, useQuery } from '../../../ui/index.ts';
import styles from './memories.module.css';

export function Similar({
  proposal: { id, kind, state },
  onMerge,
}: {
  proposal: Proposal;
  onMerge: (targetId: string) => void;
}): ReactNode {
  const similar = useQuery('proposals.similar', { id }).data ?? [];
  if (similar.length === 0) return null;
  return (
    <Section title="Similar memories">
      <ul className={styles.memories}>
        {similar.map((memory) => (
          <li key={memory.id}>
            <button type="button" className={styles.memory} onClick={() => openInspector(memory.id)}>
              <LevelIcon level={memory.level} />
              <span>{memory.preview}</span>
            </button>
            {kind === 'create' && state === 'pending' && (
              <Button size="sm" variant="ghost" icon={Merge} onClick={() => onMerge(memory.id)}>
                Merge into this
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
