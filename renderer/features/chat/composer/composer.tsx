import { clsx } from 'clsx';
import { ArrowUp, EyeOff, Square, X } from 'lucide-react';
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { toFailure } from '#shared/errors.ts';
import { Callout, IconButton, toastError, useClient } from '../../../ui/index.ts';
import { useComposeRequests } from '../start.ts';
import styles from './composer.module.css';
import { dropSent, setDraft, useDraft, useMoveDraft } from './drafts.ts';
import { DropVeil } from './drop-veil.tsx';
import { AttachButton, FileTray, useUnseen } from './file-controls.tsx';
import { addFiles, clearFiles, pastedFiles, removeFiles, restoreFiles, useDraftFiles } from './files.ts';

interface ComposerProps {
  draftKey: string;
  /** None for a first message. */
  threadId?: string;
  /** The one that was chosen for a first message. */
  model?: string;
  placeholder: string;
  incognito: boolean;
  /** Gives the conversation that took it, where the typing goes on. The draft is cleared only then. */
  onSend: (text: string, attachmentIds: string[]) => Promise<string>;
  /** Given while a reply is being written. */
  onStop?: () => void;
  /** The conversation's options. */
  children: ReactNode;
}

export function Composer(props: ComposerProps): ReactNode {
  const { draftKey, placeholder, incognito, onSend, onStop, children } = props;
  const client = useClient();
  const draft = useDraft(draftKey);
  const moveDraft = useMoveDraft();
  const files = useDraftFiles(draftKey);
  const unseen = useUnseen({ threadId: props.threadId, model: props.model }, files);
  const [refusals, setRefusals] = useState<string[]>([]);
  const [sending, setSending] = useState(false);
  const [problem, setProblem] = useState<string | null>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const requests = useComposeRequests();
  const empty = draft.trim() === '' && files.length === 0;
  const ready = !empty && unseen === null && files.every(({ held }) => held !== null);

  useEffect(() => {
    field.current?.focus();
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [requests, draftKey]);

  useEffect(() => {
    restoreFiles(client, draftKey).then((lost) => setRefusals((earlier) => [...earlier, ...lost]), toastError);
  }, [client, draftKey]);

  useEffect(() => (incognito ? () => clearFiles(client, draftKey) : undefined), [client, draftKey, incognito]);

  function attach(chosen: File[]): void {
    setRefusals([]);
    field.current?.focus();
    void addFiles(client, draftKey, chosen).then((more) => setRefusals((earlier) => [...earlier, ...more]));
  }

  function onPaste(event: ClipboardEvent): void {
    const pasted = pastedFiles(event.clipboardData);
    if (pasted.length === 0) return;
    event.preventDefault();
    attach(pasted);
  }

  async function send(): Promise<void> {
    if (!ready || sending) return;
    setSending(true);
    setRefusals([]);
    setProblem(null);
    field.current?.focus();
    try {
      const threadId = await onSend(
        draft,
        files.flatMap(({ held }) => held?.id ?? []),
      );
      removeFiles(client, files);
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
      {refusals.length > 0 && (
        <Callout
          tone="danger"
          actions={<IconButton size="sm" icon={X} label="Dismiss" onClick={() => setRefusals([])} />}
        >
          <b>Not attached.</b> {refusals.join(' ')}
        </Callout>
      )}
      {unseen !== null && (
        <div role="status">
          <Callout tone="warning" icon={EyeOff}>
            {unseen}
          </Callout>
        </div>
      )}
      <DropVeil onDropped={attach} />
      <div className={clsx(styles.composer, incognito && styles.incognito)}>
        <FileTray files={files} onRemoved={() => field.current?.focus()} />
        <textarea
          ref={field}
          aria-label="Message"
          placeholder={placeholder}
          value={draft}
          onChange={(event) => setDraft(client, draftKey, event.target.value, { secret: incognito })}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className={styles.bar}>
          <AttachButton onChosen={attach} />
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
              disabled={!ready}
              onClick={() => void send()}
            />
          )}
        </div>
      </div>
    </>
  );
}
