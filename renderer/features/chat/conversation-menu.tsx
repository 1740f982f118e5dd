import {
  Archive,
  ArchiveRestore,
  CircleCheck,
  Copy,
  Download,
  Ellipsis,
  GitFork,
  Pencil,
  Pin,
  PinOff,
  Trash2,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Shelf } from '#shared/api/chat.ts';
import type { Thread } from '#shared/thread.ts';
import {
  askText,
  conversationPath,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  navigate,
  saveFile,
  toast,
  toastError,
  useAction,
  useClient,
} from '../../ui/index.ts';
import { ForgetDialog } from '../forget/index.ts';
import { setDraft } from './composer/drafts.ts';

export function isOnScreen(threadId: string): boolean {
  return `${location.pathname}/`.startsWith(`${conversationPath(threadId)}/`);
}

/** Lives above the row or the header that asks for it, since deleting a conversation takes those away. */
export function useDeleteConversation(): [(id: string) => void, ReactNode] {
  const client = useClient();
  const [id, setId] = useState<string | null>(null);
  const dialog = id !== null && (
    <ForgetDialog
      target={{ kind: 'conversation', id }}
      onClose={() => setId(null)}
      onForgotten={() => {
        setDraft(client, id, '');
        if (isOnScreen(id)) navigate('/chat', { replace: true });
      }}
    />
  );
  return [setId, dialog];
}

interface Props {
  thread: Thread;
  shelf: Shelf | null;
  label: string;
  onDelete: (id: string) => void;
  className?: string;
}

function ShelfItems({ id, shelf }: { id: string; shelf: Shelf | null }): ReactNode {
  const client = useClient();
  const shelve = useAction('conversations.shelve');

  async function archive(): Promise<void> {
    if ((await shelve.run({ id, shelf: 'archived' })) === undefined) return;
    toast('Archived', {
      body: 'It is still remembered, and search still finds it.',
      undo: () => client.call('conversations.shelve', { id, shelf }).catch(toastError),
    });
  }

  const putBack = (): void => void shelve.run({ id, shelf: null });
  return (
    <>
      {shelf === 'pinned' ? (
        <MenuItem icon={PinOff} onSelect={putBack}>
          Unpin
        </MenuItem>
      ) : (
        <MenuItem icon={Pin} onSelect={() => void shelve.run({ id, shelf: 'pinned' })}>
          Pin
        </MenuItem>
      )}
      {shelf === 'archived' ? (
        <MenuItem icon={ArchiveRestore} onSelect={putBack}>
          Unarchive
        </MenuItem>
      ) : (
        <MenuItem icon={Archive} onSelect={() => void archive()}>
          Archive
        </MenuItem>
      )}
    </>
  );
}

function MarkdownItems({ id }: { id: string }): ReactNode {
  const client = useClient();

  async function copy(): Promise<void> {
    // The clipboard is given a promise, since Safari lets a page write to it only during the click.
    const text = client.call('conversations.markdown', { id }).then(({ markdown }) => markdown);
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text })]);
    toast('Copied as Markdown');
  }

  async function save(): Promise<void> {
    const { fileName, markdown } = await client.call('conversations.markdown', { id });
    saveFile(fileName, new Blob([markdown], { type: 'text/markdown' }));
  }

  return (
    <>
      <MenuItem icon={Copy} onSelect={() => void copy().catch(toastError)}>
        Copy as Markdown
      </MenuItem>
      <MenuItem icon={Download} onSelect={() => void save().catch(toastError)}>
        Export as Markdown
      </MenuItem>
    </>
  );
}

export function ConversationMenu({
  thread: { id, title, closedAt, incognito },
  shelf,
  label,
  onDelete,
  className,
}: Props): ReactNode {
  const update = useAction('conversations.update');
  const close = useAction('conversations.close');

  async function rename(): Promise<void> {
    const renamed = await askText({ title: 'Rename conversation', label: 'Title', initial: title, action: 'Rename' });
    if (renamed !== null) await update.run({ id, title: renamed });
  }

  async function finish(): Promise<void> {
    if ((await close.run({ id })) !== undefined)
      toast('Marked as finished', { body: 'Reverie will go over it in the background.' });
  }

  return (
    <Menu trigger={<IconButton size="sm" icon={Ellipsis} label={label} className={className} />}>
      <MenuItem icon={Pencil} onSelect={() => void rename()}>
        Rename…
      </MenuItem>
      {!incognito && <ShelfItems id={id} shelf={shelf} />}
      {closedAt === null && !incognito && (
        <MenuItem icon={CircleCheck} onSelect={() => void finish()}>
          Mark as finished
        </MenuItem>
      )}
      <MenuSeparator />
      <MarkdownItems id={id} />
      <MenuItem icon={GitFork} onSelect={() => navigate(`/threads/${id}`)}>
        Forks, files and cost
      </MenuItem>
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onSelect={() => onDelete(id)}>
        Delete…
      </MenuItem>
    </Menu>
  );
}
