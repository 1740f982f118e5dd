import { Split, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import type { Sent } from '#shared/api/chat.ts';
import {
  Button,
  Callout,
  conversationPath,
  IconButton,
  Menu,
  MenuItem,
  navigate,
  useAction,
  useQuery,
} from '../../ui/index.ts';
import { useMoveDraft } from './composer/drafts.ts';
import { useReadAhead } from './transcript/message-window.ts';

const RECENT_CHOICES = 12;

const useLastRouted = create<Sent | null>(() => null);

/** Goes to where a message landed. If Reverie chose the place, the conversation says so. */
export function useFollow(): (sent: Sent) => Promise<void> {
  const readAhead = useReadAhead();
  return async (sent) => {
    // A key pressed while it loaded would fall between two composers.
    await readAhead(sent.threadId);
    useLastRouted.setState(sent.route === 'named' ? null : sent, true);
    navigate(conversationPath(sent.threadId));
  };
}

export function dismissRouting(): void {
  useLastRouted.setState(null, true);
}

function Choice({ sent, scope }: { sent: Sent; scope: string | null }): ReactNode {
  const reroute = useAction('chat.reroute');
  const follow = useFollow();
  const moveDraft = useMoveDraft();
  const recent = useQuery('conversations.list', { limit: RECENT_CHOICES }).data?.conversations ?? [];
  // A message that was sent in a project stays in it.
  const others = recent.filter(
    (other) => other.id !== sent.threadId && !other.incognito && (scope === null || other.scope === scope),
  );
  const continued = sent.route === 'continued';
  if (!continued && others.length === 0) return null;

  async function moveTo(threadId: string): Promise<void> {
    const moved = await reroute.run({ messageId: sent.messageId, threadId });
    if (!moved) return;
    await follow({ ...moved, route: 'named' });
    moveDraft(sent.threadId, moved.threadId);
  }

  return (
    <Callout
      icon={Split}
      actions={
        <>
          {continued && (
            <Button size="sm" busy={reroute.pending} onClick={() => void moveTo('new')}>
              Start a new one instead
            </Button>
          )}
          {others.length > 0 && (
            <Menu
              trigger={
                <Button size="sm" disabled={reroute.pending}>
                  Move to…
                </Button>
              }
            >
              {others.map(({ id, title }) => (
                <MenuItem key={id} onSelect={() => void moveTo(id)}>
                  {title}
                </MenuItem>
              ))}
            </Menu>
          )}
          <IconButton size="sm" icon={X} label="Keep it here" onClick={dismissRouting} />
        </>
      }
    >
      {continued ? 'This seemed to continue this conversation.' : 'This started a new conversation.'}
    </Callout>
  );
}

export function RoutingNotice({ threadId, scope }: { threadId: string; scope: string | null }): ReactNode {
  const sent = useLastRouted();
  return sent?.threadId === threadId && <Choice sent={sent} scope={scope} />;
}
