import { type ReactNode, useState } from 'react';
import { LIMITS } from '#shared/limits.ts';
import { Button, Textarea } from '../../ui/index.ts';
import styles from './memory.module.css';

interface MemoryEditorProps {
  label: string;
  initial: string;
  /** Gives whether it was saved. If it was not, the text stays. */
  onSave: (text: string) => Promise<boolean>;
  onClose: () => void;
  /** More fields. */
  children?: ReactNode;
}

export function MemoryEditor({ label, initial, onSave, onClose, children }: MemoryEditorProps): ReactNode {
  const [text, setText] = useState(initial);
  const [saving, setSaving] = useState(false);
  async function save(): Promise<void> {
    if (saving || !text.trim()) return;
    setSaving(true);
    if (await onSave(text.trim())) onClose();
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
      <div className={styles.buttons}>
        <Button size="sm" type="submit" variant="primary" keys="Enter" busy={saving} disabled={!text.trim()}>
          Save
        </Button>
        <Button size="sm" variant="ghost" onClick={onClose}>
          Cancel
        </Button>
      </div>
    </form>
  );
}
