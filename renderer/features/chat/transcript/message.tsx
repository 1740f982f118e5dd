import { ChevronRight } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { Answer, ChatMessage } from '#shared/api/chat.ts';
import { replaceCitations } from '#shared/citations.ts';
import { Badge, Button, formatCount, Markdown } from '../../../ui/index.ts';
import { ProposalCard } from '../../review/index.ts';
import { CitedText } from './citation.tsx';
import fold from './fold.module.css';
import { Forks } from './forks.tsx';
import { MessageActions, type MessageActionsProps } from './message-actions.tsx';
import styles from './message.module.css';
import { Recalled } from './recalled.tsx';
import { Steps } from './steps.tsx';

const LONG_CHARS = 4000;
const ROLE_NAMES = { user: 'You', assistant: 'Assistant', system: 'Notification', document: 'Document' } as const;
const ENDINGS = { stopped: 'Stopped', 'cut-off': 'Cut off at a limit' } as const;

/** What someone else wrote. A person's words are shown as they were typed. */
function Words({ message: { role, text } }: { message: ChatMessage }): ReactNode {
  const [whole, setWhole] = useState(text.length <= LONG_CHARS);
  const shown = whole ? text : `${text.slice(0, LONG_CHARS)}…`;
  return (
    <>
      {role === 'user' ? <p className={styles.typed}>{shown}</p> : <Markdown text={shown} />}
      {!whole && (
        <Button size="sm" className={styles.more} onClick={() => setWhole(true)}>
          Show all {formatCount(text.length, 'character')}
        </Button>
      )}
    </>
  );
}

function Notification({ message, open }: { message: ChatMessage; open: boolean }): ReactNode {
  const text = replaceCitations(message.text, () => '');
  return (
    <details className={fold.fold} open={open}>
      <summary>
        <ChevronRight size={13} aria-hidden />
        <span className="truncate">{text.slice(0, LONG_CHARS).split('\n', 1)}</span>
      </summary>
      <div className={fold.inside}>
        <Words message={{ ...message, text }} />
      </div>
    </details>
  );
}

function AnswerBody({ message, answer }: { message: ChatMessage; answer: Answer }): ReactNode {
  return (
    <>
      <Steps steps={answer.steps} />
      <CitedText text={message.text} given={answer.given} />
      {answer.ending !== 'complete' && <Badge tone="warning">{ENDINGS[answer.ending]}</Badge>}
    </>
  );
}

export const Message = memo(function Message({
  highlighted,
  ...props
}: MessageActionsProps & { highlighted: boolean }): ReactNode {
  const { message } = props;
  const { answer, role, speaker } = message;
  const name = answer ? 'Reverie' : (speaker ?? ROLE_NAMES[role]);
  const mine = role === 'user' && speaker === null;
  // Most messages are never pointed at, and their buttons would be most of the cost of drawing a page of them.
  const [approached, setApproached] = useState(false);

  function body(): ReactNode {
    if (answer) return <AnswerBody message={message} answer={answer} />;
    if (role === 'system') return <Notification message={message} open={highlighted} />;
    if (mine)
      return (
        <div className={styles.bubble}>
          <Words message={message} />
        </div>
      );
    return (
      <div>
        <b className={styles.speaker}>{name}</b>
        <Words message={message} />
      </div>
    );
  }

  return (
    <article
      aria-label={name}
      aria-current={highlighted || undefined}
      tabIndex={0}
      className={styles.message}
      data-mine={mine}
      data-answer={answer !== null}
      onPointerEnter={() => setApproached(true)}
      onFocus={() => setApproached(true)}
    >
      {body()}
      <Forks forks={message.forks} />
      {message.proposals.map((proposal) => (
        <div key={proposal.id} className={styles.proposal}>
          <ProposalCard proposal={proposal} />
        </div>
      ))}
      {answer && <Recalled message={message} answer={answer} />}
      {approached && <MessageActions {...props} />}
    </article>
  );
});
