import { type KeyboardEvent, type ReactNode, use, useEffect, useRef } from 'react';
import { create } from 'zustand';
import { Button, Callout, Textarea, useAction } from '../../../ui/index.ts';
import { useComposeRequests } from '../start.ts';
import { Steering } from './message-window.ts';
import styles from './message.module.css';

/** By message. Kept apart from the messages, which are dropped as the user scrolls or goes elsewhere. */
const edits = create<Record<string, string | undefined>>(() => ({}));

export function setEdit(messageId: string, text: string | undefined): void {
  edits.setState({ [messageId]: text });
}

export function useEdit(messageId: string): string | undefined {
  return edits((all) => all[messageId]);
}

export function EditMessage({ messageId, text }: { messageId: string; text: string }): ReactNode {
  const edit = useAction('chat.edit', { inline: true });
  const { showNewest } = use(Steering);
  const field = useRef<HTMLTextAreaElement>(null);
  const empty = text.trim() === '';

  useEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  function close(): void {
    field.current?.closest('article')?.focus({ preventScroll: true });
    setEdit(messageId, undefined);
  }

  async function send(): Promise<void> {
    if (empty || edit.pending || (await edit.run({ messageId, text })) === undefined) return;
    setEdit(messageId, undefined);
    showNewest();
    useComposeRequests.setState((count) => count + 1, true);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') close();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    void send();
  }

  return (
    <div className={styles.editor}>
      <Textarea
        ref={field}
        aria-label="New wording"
        value={text}
        onChange={(event) => setEdit(messageId, event.target.value)}
        onKeyDown={onKeyDown}
      />
      {edit.error && (
        <Callout tone="danger">
          <b>Not sent.</b> {edit.error.message}
        </Callout>
      )}
      <footer>
        <p>The old wording stays as a version, with all that followed it.</p>
        <Button size="sm" onClick={close}>
          Cancel
        </Button>
        <Button size="sm" variant="primary" busy={edit.pending} disabled={empty} onClick={() => void send()}>
          Send
        </Button>
      </footer>
    </div>
  );
}
