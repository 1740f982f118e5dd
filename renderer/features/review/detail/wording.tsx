import { Merge, PenLine, RotateCcw, Split, WandSparkles } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { MOST_DRAFTS, type Proposal } from '#shared/proposal.ts';
import { askText, Button, useAction, useHotkeys } from '../../../ui/index.ts';
import { DraftEditor } from '../editor/draft-editor.tsx';
import type { Drafts } from '../editor/drafts.ts';
import { focusQueue } from '../queue/list.tsx';
import styles from './detail.module.css';
import { MergeDialog } from './merge-dialog.tsx';

interface WordingProps {
  proposal: Proposal;
  editing: Drafts;
  onApprove: () => void;
  onMerge: (targetId: string) => void;
}

/** The editor, and the ways to reword a proposal without typing. */
export function Wording({ proposal, editing, onApprove, onMerge }: WordingProps): ReactNode {
  const { id, kind } = proposal;
  const field = useRef<HTMLTextAreaElement>(null);
  const [merging, setMerging] = useState(false);
  const rewrite = useAction('proposals.rewrite');
  const edit = useAction('proposals.edit');
  const focus = (): void => field.current?.focus();

  async function askForRewrite(): Promise<void> {
    const instruction = await askText({
      title: 'Rewrite it',
      body: 'The model drafts it again from the conversation. You still decide.',
      label: 'What should change?',
      placeholder: 'Only for work trips',
      action: 'Rewrite',
    });
    if (instruction !== null) await editing.replace((seen) => rewrite.run({ id, instruction, seen }));
  }

  useHotkeys(
    {
      e: focus,
      w: () => void askForRewrite(),
      s: ({ repeat }) => repeat || editing.loop || editing.split(),
      m: () => setMerging(kind === 'create'),
    },
    { enabled: !rewrite.pending },
  );

  return (
    <>
      <DraftEditor
        ref={field}
        editing={editing}
        disabled={rewrite.pending}
        onApprove={onApprove}
        onLeave={focusQueue}
      />
      <div className={styles.tools}>
        <Button size="sm" variant="ghost" icon={PenLine} keys="e" onClick={focus}>
          Edit
        </Button>
        <Button
          size="sm"
          variant="ghost"
          icon={WandSparkles}
          keys="w"
          busy={rewrite.pending}
          onClick={() => void askForRewrite()}
        >
          Rewrite it…
        </Button>
        <Button
          size="sm"
          variant="ghost"
          icon={Split}
          keys="s"
          disabled={editing.loop || editing.drafts.length >= MOST_DRAFTS}
          onClick={editing.split}
        >
          Split
        </Button>
        {kind === 'create' && (
          <Button size="sm" variant="ghost" icon={Merge} keys="m" onClick={() => setMerging(true)}>
            Merge into…
          </Button>
        )}
        {editing.edited && (
          <Button
            size="sm"
            variant="ghost"
            icon={RotateCcw}
            className={styles.end}
            onClick={() => void editing.replace((seen) => edit.run({ id, drafts: null, seen }), { discards: true })}
          >
            Discard edit
          </Button>
        )}
      </div>
      {merging && (
        <MergeDialog
          text={editing.drafts[0]?.text ?? proposal.text}
          onChoose={onMerge}
          onClose={() => setMerging(false)}
        />
      )}
    </>
  );
}
