import type { ReactNode } from 'react';
import type { SentPart, SentRequest } from '#shared/api/standing.ts';
import { Button, Callout, CopyButton, Dialog, formatCount, Loaded, useQuery } from '../../../ui/index.ts';
import styles from './sent-dialog.module.css';

interface Piece {
  title: string;
  text: string;
  open: boolean;
}

const CONTEXT = '<context>';

function titleOf({ role, kind, text }: SentPart): string {
  if (kind !== 'text') return kind === 'tool-call' ? 'Tool call' : 'Tool result';
  if (role === 'assistant') return 'Reverie';
  return text.startsWith(CONTEXT) ? 'Added for this turn' : 'You';
}

function piecesOf({ system, parts }: SentRequest): Piece[] {
  const newest = parts.findLastIndex(({ role, text }) => role === 'user' && text.startsWith(CONTEXT));
  return [
    { title: 'Instructions and standing memory', text: system, open: true },
    ...parts.map((part, index) => ({ title: titleOf(part), text: part.text, open: index >= newest })),
  ];
}

function Request({ request }: { request: SentRequest }): ReactNode {
  const pieces = piecesOf(request);
  const whole = pieces.map(({ text }) => text).join('\n\n');
  return (
    <>
      <div className={styles.pieces}>
        {pieces.map(({ title, text, open }, index) => (
          <details key={index} open={open} className={styles.piece}>
            <summary>
              <b>{title}</b>
              <span>{formatCount(text.length, 'character')}</span>
            </summary>
            <pre role="group" aria-label={title} tabIndex={0}>
              {text}
            </pre>
          </details>
        ))}
      </div>
      <div className={styles.tools}>
        <p>Tools offered: {request.tools.join(', ')}.</p>
        <CopyButton text={whole} label="Copy it all" />
      </div>
    </>
  );
}

export function SentDialog({ messageId, onClose }: { messageId: string; onClose: () => void }): ReactNode {
  const sent = useQuery('chat.sent', { id: messageId });
  return (
    <Dialog
      wide
      title="What the model was sent"
      description="Word for word, and in order."
      onClose={onClose}
      actions={<Button onClick={onClose}>Close</Button>}
    >
      <Loaded query={sent}>
        {(request) =>
          request ? (
            <Request request={request} />
          ) : (
            <Callout>
              This request is no longer kept. Only those of the newest answers are, and forgetting clears any that could
              hold what it destroyed.
            </Callout>
          )
        }
      </Loaded>
    </Dialog>
  );
}
