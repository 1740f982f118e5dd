import { Notification } from 'electron';
import type { NoteTrouble } from '../hosts/machine/troubles.ts';

/** A notification that has been garbage-collected stays on screen, but its click is lost. */
const onScreen = new Set<Notification>();

interface Words {
  title: string;
  body?: string;
  /** It stays on screen until it is dealt with, where the system leaves that to the app. */
  stays?: boolean;
}

export function notify(words: Words, note: NoteTrouble, onClick: () => void): void {
  if (!Notification.isSupported()) return;
  const notification = new Notification({
    title: words.title,
    body: plain(words.body ?? ''),
    timeoutType: words.stays ? 'never' : 'default',
  });
  onScreen.add(notification);
  notification.on('click', onClick);
  notification.on('close', () => onScreen.delete(notification));
  notification.on('show', () => note('notifications', false));
  // macOS refuses an unsigned app's. The tray's count is then all that tells of proposals.
  notification.on('failed', () => {
    onScreen.delete(notification);
    note('notifications', true);
  });
  notification.show();
}

export function closeNotifications(): void {
  for (const notification of onScreen) notification.close();
  onScreen.clear();
}

/** Linux's notification servers read the body as markup, and it may quote remembered text. */
function plain(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
}
