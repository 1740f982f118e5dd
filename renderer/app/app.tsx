import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import { dropDrafts } from '../features/chat/index.ts';
import { dropImportPreview, ImportDropZone } from '../features/imports/index.ts';
import { Welcome } from '../features/settings/index.ts';
import {
  closeToasts,
  conversationPath,
  followTheme,
  keepFocus,
  Loaded,
  navigate,
  Questions,
  toast,
  ToastProvider,
  useAction,
  useEngineEvent,
  useQuery,
} from '../ui/index.ts';
import { Boundary } from './boundary.tsx';
import { Frame } from './frame.tsx';
import styles from './frame.module.css';

export function App(): ReactNode {
  const settings = useQuery('settings.get', {});
  const theme = settings.data?.theme ?? 'system';
  useLayoutEffect(() => followTheme(theme), [theme]);
  useEffect(() => keepFocus(), []);
  const set = useAction('settings.set');
  const leaveWelcome = (): void => {
    if (settings.data?.welcomed === false) void set.run({ welcomed: true });
  };

  useEngineEvent('notice', ({ title, body, threadId }) => {
    const path = threadId === undefined ? undefined : conversationPath(threadId);
    // The open conversation shows its own news.
    if (path !== undefined && location.pathname.startsWith(path)) return;
    toast(title, { body, action: path === undefined ? undefined : { label: 'Open', run: () => navigate(path) } });
  });

  useEngineEvent('forgotten', ({ draftKeys }) => {
    closeToasts();
    dropDrafts(draftKeys);
    dropImportPreview();
  });

  return (
    <ToastProvider>
      <div className={styles.window}>
        <Boundary>
          <Loaded query={settings}>{({ welcomed }) => (welcomed ? <Frame /> : <Welcome />)}</Loaded>
        </Boundary>
        <ImportDropZone onTaken={leaveWelcome} />
        <Questions />
      </div>
    </ToastProvider>
  );
}
