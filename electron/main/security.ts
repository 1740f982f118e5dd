import { app, session, shell, type WebFrameMain } from 'electron';
import { isOwnAddress } from './scheme.ts';

/** Copy buttons need it, and it can read nothing. */
const ONLY_PERMISSION = 'clipboard-sanitized-write';
const OPENED_OUTSIDE = ['https:', 'http:', 'mailto:'];

/** No page may leave the app, open a window or embed another. A link goes to the user's browser. */
export function lockDownContents(): void {
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      if (!isOwnAddress(event.url)) event.preventDefault();
    });
    contents.setWindowOpenHandler(({ url }) => {
      if (OPENED_OUTSIDE.includes(URL.parse(url)?.protocol ?? '')) shell.openExternal(url).catch(console.warn);
      return { action: 'deny' };
    });
  });
}

export function lockDownSession(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, grant) => grant(permission === ONLY_PERMISSION));
  defaultSession.setPermissionCheckHandler((_contents, permission) => permission === ONLY_PERMISSION);
  // Except on macOS, the spell checker downloads its dictionaries from Google.
  if (process.platform !== 'darwin') {
    defaultSession.setSpellCheckerLanguages([]);
    defaultSession.setSpellCheckerEnabled(false);
  }
}

/** Whether a message comes from the top frame of the app's own page. */
export function isOwnPage(frame: WebFrameMain | null): boolean {
  return frame?.parent === null && isOwnAddress(frame.url);
}
