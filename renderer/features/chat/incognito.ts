import { useEffect } from 'react';
import type { Thread } from '#shared/thread.ts';
import { toast, toastError, useClient } from '../../ui/index.ts';
import { setDraft } from './composer/drafts.ts';
import { isOnScreen } from './conversation-menu.tsx';

/** Closes an incognito conversation, which erases it, when the user goes elsewhere or the window goes away. */
export function useEraseWhenLeft({ id, kind, incognito }: Thread): void {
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
