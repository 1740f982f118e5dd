import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits.ts';
import { Dialog, LevelIcon, Loaded, SearchField, useDebounced, useQuery } from '../../../ui/index.ts';
import styles from './memories.module.css';

const SHOWN = 8;

interface MergeDialogProps {
  /** The memories nearest to it are offered first. */
  text: string;
  onChoose: (id: string) => void;
  onClose: () => void;
}

export function MergeDialog({ text, onChoose, onClose }: MergeDialogProps): ReactNode {
  const [words, setWords] = useState('');
  const cue = useDebounced(words.trim()) || text.slice(0, LIMITS.cueChars);
  const found = useQuery('recall.search', { cue, tier: 'ltm', k: SHOWN }, { keepPrevious: true });
  const memories = found.data?.hits.filter((hit) => hit.status === 'active') ?? [];
  const choose = (id: string | undefined): void => {
    if (id === undefined) return;
    onChoose(id);
    onClose();
  };
  return (
    <Dialog
      wide
      title="Merge into a memory"
      description="Its words are added to the one that you choose, for you to blend and approve."
      onClose={onClose}
      onSubmit={() => choose(memories[0]?.id)}
    >
      <SearchField label="Search your memory" value={words} onChange={setWords} />
      <Loaded query={found}>
        {() =>
          memories.length === 0 ? (
            <p className={styles.none}>No memory matches. Try other words.</p>
          ) : (
            <ul className={styles.memories}>
              {memories.map(({ id, level, preview }) => (
                <li key={id}>
                  <button type="button" className={styles.memory} onClick={() => choose(id)}>
                    <LevelIcon level={level} />
                    <span>{preview}</span>
                  </button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Dialog>
  );
}
