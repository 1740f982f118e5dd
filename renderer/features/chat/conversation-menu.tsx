import { CircleCheck, Ellipsis, GitFork, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Thread } from '#shared/thread.ts';
import {
  askText,
  conversationPath,
  IconButton,
  Menu,
  MenuItem,
  MenuSeparator,
  navigate,
  toast,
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
  label: string;
  onDelete: (id: string) => void;
  className?: string;
}

export function ConversationMenu({
  thread: { id, title, closedAt, incognito },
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
      {closedAt === null && !incognito && (
        <MenuItem icon={CircleCheck} onSelect={() => void finish()}>
          Mark as finished
        </MenuItem>
      )}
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
