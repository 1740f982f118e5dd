import { Notification } from 'electron';

/** A notification that has been garbage-collected stays on screen, but its click is lost. */
const onScreen = new Set<Notification>();

export function notify(words: { title: string; body?: string }, onClick: () => void): void {
  if (!Notification.isSupported()) return;
  const notification = new Notification({ title: words.title, body: plain(words.body ?? '') });
  onScreen.add(notification);
  notification.on('click', onClick);
  notification.on('close', () => onScreen.delete(notification));
  notification.show();
}

/** Linux's notification servers read the body as markup, and it may quote remembered text. */
function plain(body: string): string {
  return process.platform === 'linux' ? body.replaceAll('<', '‹').replaceAll('>', '›') : body;
}
