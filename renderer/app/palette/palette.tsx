import { Command as List } from 'cmdk';
import { MessageCircle, Search } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SEARCH_CHARS } from '#shared/api/explore.ts';
import {
  conversationPath,
  Dialog,
  formatDate,
  Kbd,
  LevelIcon,
  navigate,
  openBlock,
  PAGE_KINDS,
  PageIcon,
  pagePath,
  Spinner,
  useDebounced,
  useQuery,
} from '../../ui/index.ts';
import { type Command, matching, PLACES } from './commands.ts';
import styles from './palette.module.css';

const MOST_PAGES = 5;
const MOST_CONVERSATIONS = 5;
const MOST_MEMORIES = 8;
const LONGEST_SEARCH = 500;

interface Entry {
  id: string;
  name: string;
  mark: ReactNode;
  aside: ReactNode;
  run: () => unknown;
}

function entryOf({ name, icon: Icon, keys, run }: Command): Entry {
  return { id: name, name, run, mark: <Icon aria-hidden />, aside: keys && <Kbd keys={keys} decorative /> };
}

function useFound(typed: string): {
  pages: Entry[];
  conversations: Entry[];
  memories: Entry[];
  searching: boolean;
  error: Error | null;
} {
  const cue = useDebounced(typed);
  const named = useQuery(
    'pages.list',
    { search: cue.slice(0, SEARCH_CHARS), limit: MOST_PAGES },
    { enabled: cue !== '' },
  );
  const threads = useQuery('conversations.list', { query: cue || undefined, limit: MOST_CONVERSATIONS });
  const recalled = useQuery('recall.search', { cue, k: MOST_MEMORIES }, { enabled: cue !== '' });
  // Enter must never open what was found for fewer letters than are in the field.
  const current = cue === typed;
  return {
    searching: !current || named.isLoading || threads.isLoading || recalled.isLoading,
    error: named.error ?? threads.error ?? recalled.error,
    pages: ((current ? named.data?.pages : undefined) ?? []).map(({ id, name, kind, which }) => ({
      id,
      name,
      mark: <PageIcon kind={kind} />,
      aside: <small>{which ?? PAGE_KINDS[kind].label}</small>,
      run: () => navigate(pagePath(id)),
    })),
    conversations: ((current ? threads.data?.conversations : undefined) ?? []).map(({ id, title, updatedAt }) => ({
      id,
      name: title,
      mark: <MessageCircle aria-hidden />,
      aside: <small>{formatDate(updatedAt)}</small>,
      run: () => navigate(conversationPath(id)),
    })),
    memories: ((current ? recalled.data?.hits : undefined) ?? []).map((hit) => ({
      id: hit.id,
      name: hit.preview,
      mark: <LevelIcon level={hit.level} tier={hit.tier} />,
      aside: <small>{formatDate(hit.createdAt)}</small>,
      run: () => openBlock(hit),
    })),
  };
}

export function Palette({ actions, onClose }: { actions: Command[]; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosenId, setChosenId] = useState<string | null>(null);
  const sought = typed.trim();
  const { pages, conversations, memories, searching, error } = useFound(sought);
  const groups = Object.entries({
    'Go to': matching(PLACES, sought)
      .filter(({ keys }) => sought !== '' || keys)
      .map(entryOf),
    Actions: matching(actions, sought).map(entryOf),
    Pages: pages,
    Conversations: conversations,
    Memories: memories,
  }).filter(([, entries]) => entries.length > 0);
  const all = groups.flatMap(([, entries]) => entries);
  const chosen = all.find(({ id }) => id === chosenId) ?? all[0];

  return (
    <Dialog bare wide title="Search and commands" onClose={onClose}>
      <List
        label="Search and commands"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={chosen?.id ?? ''}
        onValueChange={setChosenId}
        className={styles.palette}
      >
        <div className={styles.field}>
          {searching ? <Spinner /> : <Search aria-hidden />}
          <List.Input
            placeholder="Search pages, memories, conversations and commands…"
            maxLength={LONGEST_SEARCH}
            value={typed}
            onValueChange={setTyped}
          />
          <Kbd keys="Escape" decorative />
        </div>
        <List.List label="Results">
          {groups.map(([heading, entries]) => (
            <List.Group key={heading} heading={heading}>
              {entries.map(({ id, name, mark, aside, run }) => (
                <List.Item
                  key={id}
                  value={id}
                  onSelect={() => {
                    onClose();
                    run();
                  }}
                >
                  <span className={styles.mark}>{mark}</span>
                  <span className="truncate">{name}</span>
                  {aside}
                </List.Item>
              ))}
            </List.Group>
          ))}
        </List.List>
        {(error !== null || all.length === 0) && (
          <p role="status" className={styles.note}>
            {error?.message ?? (searching ? 'Searching…' : 'Nothing matches.')}
          </p>
        )}
      </List>
    </Dialog>
  );
}
