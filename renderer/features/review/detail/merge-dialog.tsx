import { Command as List } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits.ts';
import { Dialog, ErrorState, Input, LevelIcon, useDebounced, useQuery } from '../../../ui/index.ts';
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
  const [chosenId, setChosenId] = useState<string | null>(null);
  const sought = useDebounced(words.trim());
  const found = useQuery('recall.search', { cue: sought || text.slice(0, LIMITS.cueChars), tier: 'ltm', k: SHOWN });
  // Enter must never take what was found for other words than are in the field.
  const hits = sought === words.trim() ? found.data?.hits : undefined;
  const memories = hits?.filter((hit) => hit.status === 'active') ?? [];
  const chosen = memories.find(({ id }) => id === chosenId) ?? memories[0];
  return (
    <Dialog
      wide
      title="Merge into a memory"
      description="Its words are added to the one that you choose, for you to blend and approve."
      onClose={onClose}
    >
      <List
        label="Search your memory"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={chosen?.id ?? ''}
        onValueChange={setChosenId}
        className={styles.chooser}
      >
        <List.Input
          asChild
          value={words}
          onValueChange={(next) => {
            setWords(next);
            setChosenId(null);
          }}
        >
          <Input placeholder="Search your memory" maxLength={LIMITS.cueChars} />
        </List.Input>
        <List.List label="Memories">
          {memories.map(({ id, level, preview }) => (
            <List.Item
              key={id}
              value={id}
              className={styles.memory}
              onSelect={() => {
                onChoose(id);
                onClose();
              }}
            >
              <LevelIcon level={level} />
              <span dir="auto">{preview}</span>
            </List.Item>
          ))}
        </List.List>
        {!chosen && !found.error && (
          <p role="status" className={styles.none}>
            {hits ? 'No memory matches. Try other words.' : 'Searching…'}
          </p>
        )}
      </List>
      {found.error && <ErrorState error={found.error} onRetry={found.refetch} />}
    </Dialog>
  );
}
