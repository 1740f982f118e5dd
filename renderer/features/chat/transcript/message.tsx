import { ChevronLeft, ChevronRight } from 'lucide-react';
import { memo, type ReactNode, use, useState } from 'react';
import type { Answer, ChatMessage, FoundInFile } from '#shared/api/chat.ts';
import { wordsForFiles } from '#shared/attachment.ts';
import { replaceCitations } from '#shared/citations.ts';
import { Badge, Button, formatCount, IconButton, Markdown, useAction } from '../../../ui/index.ts';
import { ProposalCard, Revisions } from '../../review/index.ts';
import { SentFiles } from '../attachments/sent-files.tsx';
import { FileMatch } from '../find/found-in-file.tsx';
import { CitedText } from './citation.tsx';
import { EditMessage, useEdit } from './edit-message.tsx';
import fold from './fold.module.css';
import { ForgetCard } from './forget-card.tsx';
import { Forks } from './forks.tsx';
import { MessageActions, type MessageActionsProps } from './message-actions.tsx';
import { Steering } from './message-window.ts';
import styles from './message.module.css';
import { Recalled } from './recalled.tsx';
import { Steps } from './steps.tsx';

const LONG_CHARS = 4000;
const ROLE_NAMES = { user: 'You', assistant: 'Assistant', system: 'Notification', document: 'Document' } as const;
const ENDINGS = { stopped: 'Stopped', 'cut-off': 'Cut off at a limit', interrupted: 'Cut short' } as const;

/** What someone else wrote. A person's words are shown as they were typed. */
function Words({ message: { id, role, text }, sought }: { message: ChatMessage; sought: boolean }): ReactNode {
  const [whole, setWhole] = useState(text.length <= LONG_CHARS);
  if (sought && !whole) setWhole(true);
  const shown = whole ? text : `${text.slice(0, LONG_CHARS)}…`;
  return (
    <div data-words={id}>
      {role === 'user' ? <p className={styles.typed}>{shown}</p> : <Markdown text={shown} />}
      {!whole && (
        <Button size="sm" className={styles.more} onClick={() => setWhole(true)}>
          Show all {formatCount(text.length, 'character')}
        </Button>
      )}
    </div>
  );
}

function Notification({ message, open, sought }: { message: ChatMessage; open: boolean; sought: boolean }): ReactNode {
  const text = replaceCitations(message.text, () => '');
  return (
    <details className={fold.fold} open={open || sought}>
      <summary>
        <ChevronRight size={13} aria-hidden />
        <span className="truncate">{text.slice(0, LONG_CHARS).split('\n', 1)}</span>
      </summary>
      <div className={fold.inside}>
        <Words message={{ ...message, text }} sought={sought} />
      </div>
    </details>
  );
}

function AnswerBody({ message, answer }: { message: ChatMessage; answer: Answer }): ReactNode {
  return (
    <>
      <Steps steps={answer.steps} />
      <div data-words={message.id}>
        <CitedText text={message.text} given={answer.given} />
      </div>
      {answer.ending !== 'complete' && <Badge tone="warning">{ENDINGS[answer.ending]}</Badge>}
    </>
  );
}

/** Steps between the versions of a message. What followed each comes and goes with it. */
function Versions({ message: { id, versions }, locked }: { message: ChatMessage; locked: boolean }): ReactNode {
  const choose = useAction('chat.chooseVersion');
  const { stayAt } = use(Steering);
  const index = versions.indexOf(id);

  function goTo(messageId: string | undefined): void {
    if (messageId === undefined || choose.pending) return;
    stayAt(versions[0] ?? id);
    void choose.run({ messageId });
  }

  const step = (messageId: string | undefined): { disabled: boolean; onClick: () => void } => ({
    disabled: locked || messageId === undefined,
    onClick: () => goTo(messageId),
  });
  return (
    <div role="group" aria-label="Versions" className={styles.versions}>
      <IconButton repeats size="sm" icon={ChevronLeft} label="Previous version" {...step(versions[index - 1])} />
      {index + 1} of {versions.length}
      <IconButton repeats size="sm" icon={ChevronRight} label="Next version" {...step(versions[index + 1])} />
    </div>
  );
}

interface MessageProps extends MessageActionsProps {
  highlighted: boolean;
  /** It holds the match that the user has stepped to, so none of it is folded away. */
  sought: boolean;
  foundInFile: FoundInFile | undefined;
  /** It ends a conversation that is at rest. */
  newest: boolean;
  /** A new version of it is being written. */
  replaced: boolean;
  /** Its versions cannot be stepped through just now. */
  locked: boolean;
}

export const Message = memo(function Message({
  highlighted,
  sought,
  foundInFile,
  newest,
  replaced,
  locked,
  ...props
}: MessageProps): ReactNode {
  const { message } = props;
  const { answer, role, speaker } = message;
  const name = answer ? 'Reverie' : (speaker ?? ROLE_NAMES[role]);
  const mine = role === 'user' && speaker === null;
  // Most messages are never pointed at, and their buttons would be most of the cost of drawing a page of them.
  const [approached, setApproached] = useState(false);
  const edit = useEdit(message.id);
  // It only holds the place of the answer that is being written.
  if (replaced && message.text === '') return null;

  function body(): ReactNode {
    if (edit !== undefined) return <EditMessage messageId={message.id} text={edit} />;
    if (answer) return <AnswerBody message={message} answer={answer} />;
    if (role === 'system') return <Notification message={message} open={highlighted} sought={sought} />;
    if (message.attachments.length > 0 && message.text === wordsForFiles(message.attachments)) return null;
    if (mine)
      return (
        <div className={styles.bubble}>
          <Words message={message} sought={sought} />
        </div>
      );
    return (
      <div>
        <b className={styles.speaker}>{name}</b>
        <Words message={message} sought={sought} />
      </div>
    );
  }

  const versions = message.versions.length > 0 && edit === undefined && <Versions message={message} locked={locked} />;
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
      {foundInFile && <FileMatch found={foundInFile} files={message.attachments} />}
      {body()}
      {mine && versions}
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
      {!mine && versions}
      {answer?.toForget && <ForgetCard target={answer.toForget} isNewest={newest} />}
      {answer && <Recalled message={message} answer={answer} />}
      {approached && edit === undefined && <MessageActions {...props} />}
    </article>
  );
});
