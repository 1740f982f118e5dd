import { Check, ChevronDown, ChevronUp, Clock, MessageSquareX, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { askText, Button, formatNumber, IconButton, useHotkeys } from '../../../ui/index.ts';
import type { Triage } from '../queue/triage.ts';
import type { Choice } from '../queue/verdicts.ts';
import styles from './detail.module.css';

interface VerdictBarProps {
  triage: Triage;
  canApprove: boolean;
  onChoose: (choice: Choice, reason?: string) => void;
}

export function VerdictBar({ triage, canApprove, onChoose }: VerdictBarProps): ReactNode {
  const { selected, index, total, move, clearSelection } = triage;
  const count = selected.size > 0 ? ` ${formatNumber(selected.size)}` : '';

  async function rejectWithReason(): Promise<void> {
    const reason = await askText({
      title: 'Why is it wrong?',
      body: 'Reverie reads your recent reasons before it proposes anything else.',
      label: 'Reason',
      placeholder: 'A passing mood, not a preference',
      action: 'Reject',
    });
    if (reason !== null) onChoose('reject', reason);
  }

  // A key that is held down must not run through the queue.
  const once = (choice: Choice) => (event: KeyboardEvent) => {
    if (!event.repeat) onChoose(choice);
  };
  useHotkeys({
    a: once('approve'),
    r: once('reject'),
    l: once('later'),
    '$mod+Enter': once('approve'),
    'Shift+R': () => void rejectWithReason(),
  });

  return (
    <div role="group" aria-label="Verdict" className={styles.bar} data-selecting={selected.size > 0}>
      <Button variant="primary" icon={Check} keys="a" disabled={!canApprove} onClick={() => onChoose('approve')}>
        Approve{count}
      </Button>
      <Button icon={X} keys="r" onClick={() => onChoose('reject')}>
        Reject{count}
      </Button>
      <Button variant="ghost" icon={Clock} keys="l" onClick={() => onChoose('later')}>
        Later
      </Button>
      <IconButton
        icon={MessageSquareX}
        label="Reject with a reason"
        keys="Shift+R"
        onClick={() => void rejectWithReason()}
      />
      <div className={styles.place}>
        {selected.size > 0 ? (
          <Button variant="ghost" keys="Escape" onClick={clearSelection}>
            Clear
          </Button>
        ) : (
          <>
            {index >= 0 && (
              <span>
                {formatNumber(index + 1)} of {formatNumber(total)}
              </span>
            )}
            <IconButton icon={ChevronUp} repeats label="Previous" keys="k" onClick={() => move(-1)} />
            <IconButton icon={ChevronDown} repeats label="Next" keys="j" onClick={() => move(1)} />
          </>
        )}
      </div>
    </div>
  );
}
