import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits.ts';
import type { Block } from '#shared/memory.ts';
import { spelledOut } from '#shared/proposal.ts';
import { Button, Textarea } from '../../ui/index.ts';
import { Changed } from '../review/index.ts';
import styles from './memory.module.css';
import { isMemory, STATUS_LABELS } from './words.ts';

type Editable = Pick<Block, 'version' | 'status' | 'text' | 'type' | 'level' | 'scope' | 'validFrom' | 'validUntil'>;

interface MemoryEditorProps {
  label: string;
  /** The memory as it is now, unless it is a new one. */
  block?: Editable;
  /** Gives whether it was saved. If it was not, the text stays. `seen` is the version that the edit is of. */
  onSave: (text: string, seen: number | undefined) => Promise<boolean>;
  onClose: () => void;
  /** More fields. */
  children?: ReactNode;
}

function describe(block: Editable): string {
  return isMemory(block) ? spelledOut(block) : `${spelledOut(block)} ${STATUS_LABELS[block.status]}`;
}

export function MemoryEditor({ label, block, onSave, onClose, children }: MemoryEditorProps): ReactNode {
  const [text, setText] = useState(block?.text ?? '');
  const [base, setBase] = useState(block);
  const overtaken = block && base && describe(block) !== describe(base);
  const [saving, setSaving] = useState(false);
  async function save(): Promise<void> {
    if (saving || overtaken || !text.trim()) return;
    setSaving(true);
    if (await onSave(text.trim(), base?.version)) onClose();
    else setSaving(false);
  }
  return (
    <form
      className={styles.editor}
      onSubmit={(event) => {
        event.preventDefault();
        void save();
      }}
    >
      <Textarea
        autoFocus
        aria-label={label}
        value={text}
        maxLength={LIMITS.memoryChars}
        onFocus={({ target }) => target.setSelectionRange(target.value.length, target.value.length)}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return;
          if (event.key === 'Escape') onClose();
          else if (event.key === 'Enter' && !event.shiftKey) void save();
          else return;
          event.preventDefault();
        }}
      />
      {children}
      {overtaken && !saving && (
        <Changed
          title="This was changed elsewhere while you were editing:"
          before={describe(base)}
          after={describe(block)}
        >
          <Button size="sm" onClick={() => setBase(block)}>
            Keep mine
          </Button>
          <Button size="sm" onClick={onClose}>
            Use that one
          </Button>
        </Changed>
      )}
      <div className={styles.buttons}>
        <Button
          size="sm"
          type="submit"
          variant="primary"
          keys="Enter"
          busy={saving}
          disabled={Boolean(overtaken) || !text.trim()}
        >
          Save
        </Button>
        <Button size="sm" variant="ghost" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
