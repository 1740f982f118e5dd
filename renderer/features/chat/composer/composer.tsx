import { clsx } from 'clsx';
import { ArrowUp, Square } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { toFailure } from '#shared/errors.ts';
import { Callout, IconButton, useClient } from '../../../ui/index.ts';
import { useComposeRequests } from '../start.ts';
import styles from './composer.module.css';
import { dropSent, setDraft, useDraft, useMoveDraft } from './drafts.ts';

interface ComposerProps {
  draftKey: string;
  placeholder: string;
  incognito: boolean;
  /** Gives the conversation that took it, where the typing goes on. The draft is cleared only then. */
  onSend: (text: string) => Promise<string>;
  /** Given while a reply is being written. */
  onStop?: () => void;
  /** The conversation's options. */
  children: ReactNode;
}

export function Composer({ draftKey, placeholder, incognito, onSend, onStop, children }: ComposerProps): ReactNode {
  const client = useClient();
  const draft = useDraft(draftKey);
  const moveDraft = useMoveDraft();
  const [sending, setSending] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const requests = useComposeRequests();
  const empty = draft.trim() === '';

  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [requests, draftKey]);

  async function send(): Promise<void> {
    if (empty || sending) return;
    setSending(true);
    setProblem(null);
    field.current?.focus();
    try {
      const threadId = await onSend(draft);
      dropSent(client, draftKey, draft, { secret: incognito });
      moveDraft(draftKey, threadId, { secret: incognito });
    } catch (error) {
      setProblem(toFailure(error).message);
    }
    setSending(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') onStop?.();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    void send();
  }

  return (
    <>
      {problem !== null && (
        <Callout tone="danger">
          <b>Not sent.</b> {problem}
        </Callout>
      )}
      <div className={clsx(styles.composer, incognito && styles.incognito)}>
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={placeholder}
          value={draft}
          onChange={(event) => setDraft(client, draftKey, event.target.value, { secret: incognito })}
          onKeyDown={onKeyDown}
        />
        <div className={styles.bar}>
          <div className={styles.options}>{children}</div>
          {onStop && (
            <IconButton
              variant="secondary"
              icon={Square}
              label="Stop"
              keys="Escape"
              className={styles.stop}
              onClick={onStop}
            />
          )}
          {!(onStop && empty) && (
            <IconButton
              variant="primary"
              icon={ArrowUp}
              label="Send"
              keys="Enter"
              busy={sending}
              disabled={empty}
              onClick={() => void send()}
            />
          )}
        </div>
      </div>
    </>
  );
}
