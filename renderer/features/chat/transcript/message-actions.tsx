import { Pencil, RotateCw, ScanSearch, Sparkles, Trash2 } from 'lucide-react';
import { type ReactNode, use } from 'react';
import type { ChatMessage } from '#shared/api/chat.ts';
import { replaceCitations } from '#shared/citations.ts';
import { CopyButton, formatDateTime, IconButton, openInspector, toast, useAction } from '../../../ui/index.ts';
import { Incognito } from './citation.tsx';
import { setEdit } from './edit-message.tsx';
import { Steering } from './message-window.ts';
import styles from './message.module.css';

export interface MessageActionsProps {
  message: ChatMessage;
  editable: boolean;
  /** The conversation's id, on an answer that can be asked for again. */
  retryIn?: string;
  onForget: (id: string) => void;
}

export function MessageActions({
  message: { id, text, answer, createdAt },
  editable,
  retryIn,
  onForget,
}: MessageActionsProps): ReactNode {
  const incognito = use(Incognito);
  const { showNewest } = use(Steering);
  const remember = useAction('capture.rememberMessage');
  const retry = useAction('chat.retry');

  async function propose(): Promise<void> {
    const made = await remember.run({ messageId: id });
    if (made?.proposalIds.length === 0)
      toast('Nothing new to remember', { body: 'What this message says is already known.' });
  }

  async function answerAgain(threadId: string): Promise<void> {
    if ((await retry.run({ threadId, answerId: id })) !== undefined) showNewest();
  }

  return (
    <div className={styles.actions} data-busy={remember.pending}>
      <time>{formatDateTime(createdAt)}</time>
      <CopyButton text={() => (answer ? replaceCitations(text, () => '') : text)} />
      {editable && <IconButton size="sm" icon={Pencil} label="Edit message" onClick={() => setEdit(id, text)} />}
      {retryIn !== undefined && (
        <IconButton size="sm" icon={RotateCw} label="Answer again" onClick={() => void answerAgain(retryIn)} />
      )}
      {!incognito && (
        <>
          <IconButton
            size="sm"
            icon={Sparkles}
            label="Remember this"
            busy={remember.pending}
            onClick={() => void propose()}
          />
          <IconButton size="sm" icon={ScanSearch} label="Inspect" onClick={() => openInspector(id)} />
          <IconButton size="sm" icon={Trash2} label="Forget…" onClick={() => onForget(id)} />
        </>
      )}
    </div>
  );
}
