import { ChevronLeft, ChevronRight } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { Answer, ChatMessage } from '#shared/api/chat.ts';
import { wordsForFiles } from '#shared/attachment.ts';
import { replaceCitations } from '#shared/citations.ts';
import { Badge, Button, formatCount, IconButton, Markdown, useAction } from '../../../ui/index.ts';
import { ProposalCard, Revisions } from '../../review/index.ts';
import { SentFiles } from '../attachments/sent-files.tsx';
import { CitedText } from './citation.tsx';
import fold from './fold.module.css';
import { ForgetCard } from './forget-card.tsx';
import { Forks } from './forks.tsx';
import { MessageActions, type MessageActionsProps } from './message-actions.tsx';
import styles from './message.module.css';
import { Recalled } from './recalled.tsx';
import { Steps } from './steps.tsx';

const LONG_CHARS = 4000;
const ROLE_NAMES = { user: 'You', assistant: 'Assistant', system: 'Notification', document: 'Document' } as const;
const ENDINGS = { stopped: 'Stopped', 'cut-off': 'Cut off at a limit', interrupted: 'Cut short' } as const;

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

/** Steps between the versions of a message. What followed each comes and goes with it. */
function Versions({ message: { id, versions }, locked }: { message: ChatMessage; locked: boolean }): ReactNode {
  const choose = useAction('chat.chooseVersion');
  const index = versions.indexOf(id);
  const step = (messageId: string | undefined): { disabled: boolean; onClick: () => void } => ({
    disabled: locked || messageId === undefined,
    onClick: () => void (messageId !== undefined && choose.run({ messageId })),
  });
  return (
    <div role="group" aria-label="Versions" className={styles.versions}>
      <IconButton size="sm" icon={ChevronLeft} label="Previous version" {...step(versions[index - 1])} />
      {index + 1} of {versions.length}
      <IconButton size="sm" icon={ChevronRight} label="Next version" {...step(versions[index + 1])} />
    </div>
  );
}

interface MessageProps extends MessageActionsProps {
  highlighted: boolean;
  /** A new version of it is being written. */
  replaced: boolean;
  /** Its versions cannot be stepped through just now. */
  locked: boolean;
}

export const Message = memo(function Message({ highlighted, replaced, locked, ...props }: MessageProps): ReactNode {
  const { message } = props;
  const { answer, role, speaker } = message;
  const name = answer ? 'Reverie' : (speaker ?? ROLE_NAMES[role]);
  const mine = role === 'user' && speaker === null;
  // Most messages are never pointed at, and their buttons would be most of the cost of drawing a page of them.
  const [approached, setApproached] = useState(false);

  function body(): ReactNode {
    if (answer) return <AnswerBody message={message} answer={answer} />;
    if (role === 'system') return <Notification message={message} open={highlighted} />;
    if (message.attachments.length > 0 && message.text === wordsForFiles(message.attachments)) return null;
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
      data-replaced={replaced}
      data-answer={answer !== null}
      onPointerEnter={() => setApproached(true)}
      onFocus={() => setApproached(true)}
    >
      <SentFiles files={message.attachments} />
      {body()}
      <Forks forks={message.forks} />
      {message.proposals.map((proposal) => (
        <div key={proposal.id} className={styles.proposal}>
          <ProposalCard proposal={proposal} />
          {proposal.kind !== 'create' && proposal.state === 'pending' && (
            <p className={styles.reason}>{proposal.reason}</p>
          )}
          {proposal.kind !== 'create' && proposal.verdictId !== null && (
            <Revisions about={{ verdictId: proposal.verdictId }} />
          )}
        </div>
      ))}
      {message.versions.length > 0 && <Versions message={message} locked={locked} />}
      {answer?.toForget && <ForgetCard target={answer.toForget} isNewest={props.retryIn !== undefined} />}
      {answer && <Recalled message={message} answer={answer} />}
      {approached && <MessageActions {...props} />}
    </article>
  );
});
