import {
  Archive,
  ArrowLeft,
  CornerLeftUp,
  GitBranch,
  Import,
  MessageCircleOff,
  Pin,
  Search,
  VenetianMask,
} from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Shelf } from '#shared/api/chat.ts';
import { hasCode } from '#shared/errors.ts';
import { type Thread, UNFINISHED_STATES } from '#shared/thread.ts';
import {
  Badge,
  Button,
  Callout,
  conversationPath,
  EmptyState,
  IconButton,
  Loaded,
  navigate,
  PageHeader,
  toast,
  toastError,
  useAction,
  useClient,
} from '../../ui/index.ts';
import { WakeDigest } from '../dreams/index.ts';
import { ModelLine } from '../models/index.ts';
import { StateBadge } from '../threads/index.ts';
import { PrivateButton } from '../privacy/index.ts';
import { FileViewer } from './attachments/viewer.tsx';
import { Composer } from './composer/composer.tsx';
import { setDraft } from './composer/drafts.ts';
import { OptionControls } from './composer/options.tsx';
import { ConversationMenu, isOnScreen, useDeleteConversation } from './conversation-menu.tsx';
import styles from './conversation.module.css';
import { FindBar } from './find/find-bar.tsx';
import { FIND_KEYS, useFind } from './find/use-find.ts';
import { ForkDialog } from './fork-dialog.tsx';
import { dismissRouting, RoutingNotice } from './routing.tsx';
import { compose } from './start.ts';
import { useMessageWindow } from './transcript/message-window.ts';
import { Transcript } from './transcript/transcript.tsx';

interface HeaderProps {
  thread: Thread;
  shelf: Shelf | null;
  /** It was opened at a message, as from a citation. */
  followed: boolean;
  onFind: () => void;
  onDelete: (id: string) => void;
}

/** Closes an incognito conversation, which erases it, when the user goes elsewhere or the window goes away. */
function useEraseWhenLeft({ id, kind, incognito }: Thread): void {
  const client = useClient();
  useEffect(() => {
    if (!incognito || kind !== 'conversation') return;
    const erase = (): void => {
      setDraft(client, id, '', { secret: true });
      client.call('conversations.close', { id }).then(() => toast('The incognito conversation was erased'), toastError);
    };
    addEventListener('pagehide', erase);
    return () => {
      removeEventListener('pagehide', erase);
      // React also cleans up an effect that it is about to run again.
      if (!isOnScreen(id)) erase();
    };
  }, [client, id, kind, incognito]);
}

function Header({ thread, shelf, followed, onFind, onDelete }: HeaderProps): ReactNode {
  const { parentId } = thread;
  const find = (
    <IconButton size="sm" icon={Search} label="Find in this conversation" keys={FIND_KEYS} onClick={onFind} />
  );
  if (thread.kind !== 'conversation') {
    const up = parentId !== null && (
      <Button variant="ghost" icon={CornerLeftUp} onClick={() => navigate(conversationPath(parentId))}>
        Where it started
      </Button>
    );
    return (
      <PageHeader
        title={thread.title}
        actions={
          <>
            {up}
            {find}
          </>
        }
      >
        <StateBadge state={thread.state} />
      </PageHeader>
    );
  }
  return (
    <PageHeader
      title={thread.title}
      actions={
        thread.incognito ? (
          <>
            {find}
            <Button onClick={() => compose('routed')}>Leave and erase</Button>
          </>
        ) : (
          <>
            {followed && (
              <Button variant="ghost" icon={ArrowLeft} onClick={() => history.back()}>
                Back
              </Button>
            )}
            {find}
            <ConversationMenu thread={thread} shelf={shelf} label="Conversation actions" onDelete={onDelete} />
          </>
        )
      }
    >
      {thread.incognito && (
        <Badge tone="accent" icon={VenetianMask}>
          Incognito
        </Badge>
      )}
      {thread.origin === 'import' && <Badge icon={Import}>Imported</Badge>}
      {shelf === 'pinned' && <Badge icon={Pin}>Pinned</Badge>}
      {shelf === 'archived' && <Badge icon={Archive}>Archived</Badge>}
    </PageHeader>
  );
}

function Reply({ thread, onSent }: { thread: Thread; onSent: () => void }): ReactNode {
  const { id, incognito, state } = thread;
  const client = useClient();
  const stop = useAction('chat.stop');
  const update = useAction('conversations.update');
  useEraseWhenLeft(thread);

  async function send(text: string, attachmentIds: string[]): Promise<string> {
    await client.call('chat.send', { threadId: id, text, attachmentIds });
    dismissRouting();
    onSent();
    return id;
  }

  return (
    <div className={styles.reply}>
      <RoutingNotice threadId={id} scope={thread.scope} />
      <Composer
        draftKey={id}
        threadId={id}
        placeholder={incognito ? 'Reply, off the record…' : 'Reply…'}
        incognito={incognito}
        onSend={send}
        onStop={UNFINISHED_STATES.includes(state) ? () => void stop.run({ threadId: id }) : undefined}
      >
        <OptionControls
          options={thread}
          incognito={incognito}
          onChange={(change) => void update.run({ id, ...change })}
        />
        {!incognito && <PrivateButton id={id} />}
      </Composer>
      <ModelLine threadId={id} />
    </div>
  );
}

/** A memory's source may be a message that has since been edited, or that followed one. */
function LeftNotice({ messageId }: { messageId: string }): ReactNode {
  const choose = useAction('chat.chooseVersion');
  const goBack = (
    <Button size="sm" busy={choose.pending} onClick={() => void choose.run({ messageId })}>
      Go back to that version
    </Button>
  );
  return (
    <Callout icon={GitBranch} actions={goBack} className={styles.left}>
      That message is in a version of this conversation that was left.
    </Callout>
  );
}

function Gone(): ReactNode {
  return (
    <>
      <PageHeader title="Chat" />
      <EmptyState
        icon={MessageCircleOff}
        title="This conversation is gone"
        actions={<Button onClick={() => compose('new')}>Start a new one</Button>}
      >
        It was deleted, or it was incognito and has been erased.
      </EmptyState>
    </>
  );
}

export function Conversation({ threadId, messageId }: { threadId: string; messageId?: string }): ReactNode {
  const messages = useMessageWindow(threadId, messageId);
  const find = useFind(threadId);
  const [askToDelete, deleteDialog] = useDeleteConversation();
  return (
    <>
      {hasCode(messages.query.error, 'not-found') ? (
        <Gone />
      ) : (
        <Loaded query={messages.query}>
          {(page) => (
            <>
              <Header
                thread={page.thread}
                shelf={page.shelf}
                followed={messageId !== undefined}
                onFind={find.open}
                onDelete={askToDelete}
              />
              {find.typed !== null && <FindBar find={find} />}
              {page.leftId === messageId && <LeftNotice messageId={messageId} />}
              {!page.thread.incognito && <WakeDigest />}
              <Transcript page={page} messages={messages} highlightedId={messageId} find={find} />
              {page.thread.kind === 'conversation' && <Reply thread={page.thread} onSent={messages.showNewest} />}
            </>
          )}
        </Loaded>
      )}
      <ForkDialog />
      <FileViewer threadId={threadId} openedAt={messageId} />
      {deleteDialog}
    </>
  );
}
