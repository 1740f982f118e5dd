import { Archive, ArrowLeft, SquarePen, VenetianMask } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link, useRoute } from 'wouter';
import type { ListedConversation } from '#shared/api/chat.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';
import { DAY, type Instant, startOfLocalDay } from '#shared/time.ts';
import {
  Button,
  conversationPath,
  IconButton,
  SearchField,
  useDebounced,
  useNow,
  useQuery,
  VirtualList,
} from '../../../ui/index.ts';
import { StateIcon, STATES } from '../../threads/index.ts';
import { ConversationMenu, useDeleteConversation } from '../conversation-menu.tsx';
import { compose, NEW_CONVERSATION_KEYS } from '../start.ts';
import styles from './conversation-list.module.css';

const PAGE = 200;
const MOST_LISTED = 20_000;
const ROW_HEIGHT = 29;

const SHELVES = { pinned: 'Pinned', archived: 'Archived' } as const;
const MONTH = new Intl.DateTimeFormat(undefined, { month: 'long', year: 'numeric' });

/** The heading under which a conversation is listed. */
function periodOf({ shelf, updatedAt: at }: ListedConversation, now: Instant): string {
  if (shelf !== null) return SHELVES[shelf];
  // Rounded, since a day on which the clocks change is not 24 hours long.
  const daysAgo = Math.round((startOfLocalDay(now) - startOfLocalDay(at)) / DAY);
  if (daysAgo <= 0) return 'Today';
  if (daysAgo === 1) return 'Yesterday';
  return daysAgo < 7 ? 'Past week' : MONTH.format(at);
}

function Row({
  thread,
  current,
  onDelete,
}: {
  thread: ListedConversation;
  current: boolean;
  onDelete: (id: string) => void;
}): ReactNode {
  const { id, title, state, incognito, shelf } = thread;
  return (
    <div className={styles.row}>
      <Link href={conversationPath(id)} title={title} aria-current={current ? 'page' : undefined}>
        {incognito && <VenetianMask aria-label="Incognito" />}
        {shelf === 'archived' && <Archive aria-label="Archived" />}
        <span className="truncate">{title}</span>
        {(UNFINISHED_STATES.includes(state) || state === 'failed') && (
          <span title={STATES[state].label} className={styles.state}>
            <StateIcon state={state} />
          </span>
        )}
      </Link>
      <ConversationMenu
        thread={thread}
        shelf={shelf}
        label={`Actions for ${title}`}
        onDelete={onDelete}
        className={styles.menu}
      />
    </div>
  );
}

export function ConversationList(): ReactNode {
  const [typed, setTyped] = useState('');
  const [limit, setLimit] = useState(PAGE);
  const [inArchive, setInArchive] = useState(false);
  const query = useDebounced(typed.trim()) || undefined;
  const shelf = inArchive ? 'archived' : undefined;
  const { data, error, refetch } = useQuery('conversations.list', { query, shelf, limit }, { keepPrevious: true });
  if (inArchive && data?.archived === 0) setInArchive(false);
  const [, params] = useRoute('/chat/:id/*?');
  const [askToDelete, deleteDialog] = useDeleteConversation();
  const now = useNow();
  const conversations = data?.conversations ?? [];
  const periodAt = (index: number): string | undefined => {
    const thread = conversations[index];
    return thread && periodOf(thread, now);
  };

  return (
    <nav aria-label="Conversations" className={styles.list}>
      <div className={styles.tools}>
        <SearchField
          label="Search conversations"
          placeholder="Search"
          value={typed}
          onChange={setTyped}
          className={styles.search}
        />
        <IconButton icon={VenetianMask} label="New incognito conversation" onClick={() => compose('incognito')} />
        <IconButton
          icon={SquarePen}
          label="New conversation"
          keys={NEW_CONVERSATION_KEYS}
          onClick={() => compose('new')}
        />
      </div>
      {error && !data && (
        <p className={styles.note}>
          {error.message}{' '}
          <Button size="sm" onClick={() => void refetch()}>
            Try again
          </Button>
        </p>
      )}
      {data?.conversations.length === 0 && (
        <p className={styles.note}>
          {query === undefined ? 'Your conversations will be listed here.' : 'No title or message matches.'}
        </p>
      )}
      <VirtualList
        label={query === undefined ? 'Newest first' : 'Matches'}
        items={conversations}
        keyOf={({ id }) => id}
        rowHeight={ROW_HEIGHT}
        onEndReached={() => {
          if (conversations.length === limit) setLimit(Math.min(limit * 2, MOST_LISTED));
        }}
      >
        {(thread, index) => (
          <>
            {query === undefined && periodAt(index) !== periodAt(index - 1) && (
              <div className={styles.period}>{periodAt(index)}</div>
            )}
            <Row thread={thread} current={thread.id === params?.id} onDelete={askToDelete} />
          </>
        )}
      </VirtualList>
      {data !== undefined && data.archived > 0 && (
        <Button
          variant="ghost"
          icon={inArchive ? ArrowLeft : Archive}
          className={styles.archive}
          onClick={() => setInArchive(!inArchive)}
        >
          {inArchive ? 'Back to conversations' : `Archived (${data.archived.toLocaleString()})`}
        </Button>
      )}
      {deleteDialog}
    </nav>
  );
}
