import { app, BrowserWindow, nativeTheme, Notification } from 'electron';
import type { Client } from '#shared/api/index.ts';
import type { ShellCommand } from '#shared/platform.ts';
import { alertsFor, watchReminders } from '#shared/reminder-watch.ts';
import type { NoteTrouble } from '../hosts/machine/troubles.ts';
import { closeNotifications, notify } from './notify.ts';
import { createShortcut } from './shortcut.ts';
import { createTray } from './tray.ts';

/** An import changes the store many times a second. */
const REFRESH_AFTER_MS = 250;

/** A window in front takes them itself, unless it shows the sample. Gives the way to stop. */
function showReminders(
  client: Client,
  show: (command: ShellCommand) => void,
  note: NoteTrouble,
  inSample: () => boolean,
  failed: (error: unknown) => void,
): () => void {
  const openToday = (): void => show({ type: 'navigate', path: '/today' });
  // A reminder is taken only once, and macOS refuses every notification of an unsigned app.
  const noteRefusal: NoteTrouble = (trouble, refused) => {
    note(trouble, refused);
    if (!refused) return;
    app.dock?.bounce('critical');
    app.off('browser-window-focus', openToday).once('browser-window-focus', openToday);
  };
  return watchReminders(client, {
    canShow: () => Notification.isSupported() && (inSample() || BrowserWindow.getFocusedWindow() === null),
    show(fired) {
      for (const alert of alertsFor(fired)) notify({ ...alert, stays: true }, noteRefusal, openToday);
    },
    failed,
  }).stop;
}

/** Keeps all that lives outside the window in step with the engine: the tray, the shortcut, the theme, notifications. */
export async function followEngine(
  client: Client,
  show: (command?: ShellCommand) => void,
  note: NoteTrouble,
  closing: AbortSignal,
  inSample: () => boolean = () => false,
): Promise<{ keepsRunning: () => boolean }> {
  let keepRunning = false;
  let due: NodeJS.Timeout | undefined;

  function failed(error: unknown): void {
    // Closing cancels the calls that are under way.
    if (!closing.aborted) console.warn(error);
  }

  const updateTray = createTray({
    show,
    setKeepRunning: (on) => void client.call('settings.set', { keepRunning: on }).catch(console.warn),
  });
  const setShortcut = createShortcut(
    () => show({ type: 'compose' }),
    (keys, refused) => {
      note('shortcut', refused);
      if (!refused) return;
      const body = `${keys} is taken by another app, or is not a shortcut. Choose another in Settings.`;
      notify({ title: 'The shortcut is off', body }, note, () => show({ type: 'navigate', path: '/settings' }));
    },
  );

  async function refresh(): Promise<void> {
    due = undefined;
    const [settings, { pending }, today] = await Promise.all([
      client.call('settings.get', {}),
      client.call('proposals.count', {}),
      client.call('today.count', {}),
    ]);
    keepRunning = settings.keepRunning;
    nativeTheme.themeSource = settings.theme;
    updateTray({ pending, due: today.due, keepRunning });
    setShortcut(settings.shortcut);
  }

  const unsubscribe = client.subscribe((event) => {
    if (event.type === 'changed') due ??= setTimeout(() => void refresh().catch(failed), REFRESH_AFTER_MS);
    // One may quote what has been forgotten.
    if (event.type === 'forgotten') closeNotifications();
    // A window in front shows the notice itself.
    if (event.type === 'notice' && event.desktop && BrowserWindow.getFocusedWindow() === null) {
      const { threadId } = event;
      notify(event, note, () =>
        show(threadId === undefined ? undefined : { type: 'navigate', path: `/chat/${threadId}` }),
      );
    }
  });
  await refresh();
  const stopReminders = showReminders(client, show, note, inSample, failed);
  function stop(): void {
    unsubscribe();
    clearTimeout(due);
    stopReminders();
  }
  if (closing.aborted) stop();
  else closing.addEventListener('abort', stop);
  return { keepsRunning: () => keepRunning };
}
