import type { ReactNode } from 'react';
import type { UndoPreview } from '#shared/api/forget.ts';
import { Button, Callout, Dialog, formatCount, Loaded, useAction, useQuery } from '../../ui/index.ts';
import styles from './preview.module.css';
import { Group } from './preview.tsx';
import { useStoppable } from './use-stoppable.ts';

interface UndoImportDialogProps {
  id: string;
  name: string;
  onClose: () => void;
  onUndone: () => void;
}

function Outcome({ plan }: { plan: UndoPreview }): ReactNode {
  const { conversations, openItems, keptProposals } = plan;
  const also = [
    conversations > 0 && formatCount(conversations, 'conversation'),
    openItems > 0 && `${formatCount(openItems, 'open item')} in Today`,
  ].filter(Boolean);
  return (
    <>
      <div role="group" aria-label="What goes and what stays" tabIndex={0} className={styles.groups}>
        <Group title="Stays: memories that you worked on, or that have another source" listed={plan.keptMemories} />
        <Group title="Stays: said in its conversations since" listed={plan.keptMessages} />
        <Group title="Goes back to what it was" listed={plan.restored} />
        <Group title="Goes: memories that rest on it alone" listed={plan.memories} />
        <Group title="Goes: its messages and notes" listed={plan.messages} />
      </div>
      <p className={styles.note}>
        Also removed: {also.length > 0 && `${also.join(', ')}, and `}its proposals
        {keptProposals > 0 && `, but for the ${keptProposals} that you have edited`}.
      </p>
    </>
  );
}

export function UndoImportDialog({ id, name, onClose, onUndone }: UndoImportDialogProps): ReactNode {
  const undo = useAction('imports.undo', { inline: true });
  const preview = useQuery('imports.previewUndo', { id }, { enabled: !undo.pending });
  const { step, stop } = useStoppable(undo.pending);

  async function confirm(): Promise<void> {
    if ((await undo.run({ id })) === undefined) return;
    onUndone();
    onClose();
  }

  return (
    <Dialog
      wide
      title={`Undo the import of ${name}?`}
      description="Only what it alone brought is removed. You can import it again."
      onClose={onClose}
      actions={
        <>
          <Button disabled={undo.pending && !stop} onClick={stop ?? onClose}>
            Cancel
          </Button>
          <Button variant="danger" busy={undo.pending} disabled={!preview.data} onClick={() => void confirm()}>
            Undo import
          </Button>
        </>
      }
    >
      <Loaded query={preview}>{(plan) => <Outcome plan={plan} />}</Loaded>
      {step && <p className={styles.note}>{step}…</p>}
      {undo.error && <Callout tone="danger">{undo.error.message}</Callout>}
    </Dialog>
  );
}
