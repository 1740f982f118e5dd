import { ArrowDown, ArrowUp, Eraser, Scissors, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { BlockSummary } from '#shared/api/explore.ts';
import { Button, formatNumber, IconButton } from '../../../ui/index.ts';
import { ForgetDialog } from '../../forget/index.ts';
import { type Move, MOVES, useMove } from '../changes.ts';
import { JoinActions } from '../join-actions.tsx';
import styles from './library.module.css';

const BUTTONS = [
  ['promote', ArrowUp],
  ['demote', ArrowDown],
  ['prune', Scissors],
] as const;

export function BulkActions({ blocks, onClear }: { blocks: readonly BlockSummary[]; onClear: () => void }): ReactNode {
  const move = useMove();
  const [running, setRunning] = useState<Move | null>(null);
  const [forgetting, setForgetting] = useState(false);

  async function run(name: Move): Promise<void> {
    setRunning(name);
    if (await move(name, blocks)) onClear();
    setRunning(null);
  }

  return (
    <div role="group" aria-label="Selection" className={styles.bulk}>
      <b role="status">{formatNumber(blocks.length)} selected</b>
      {BUTTONS.map(([name, icon]) => (
        <Button
          key={name}
          size="sm"
          icon={icon}
          busy={running === name}
          disabled={running !== null || !blocks.some(MOVES[name].fits)}
          onClick={() => void run(name)}
        >
          {MOVES[name].label}
        </Button>
      ))}
      <JoinActions blocks={blocks} onDone={onClear} />
      <Button size="sm" icon={Eraser} onClick={() => setForgetting(true)}>
        Forget…
      </Button>
      <IconButton size="sm" icon={X} label="Clear the selection" onClick={onClear} />
      {forgetting && (
        <ForgetDialog
          target={{ kind: 'blocks', ids: blocks.map(({ id }) => id) }}
          onForgotten={onClear}
          onClose={() => setForgetting(false)}
        />
      )}
    </div>
  );
}
