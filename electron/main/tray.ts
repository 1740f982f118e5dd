import { app, Menu, Tray } from 'electron';
import type { ShellCommand } from '#shared/platform.ts';
import { iconFile } from './icons.ts';

export interface TrayState {
  pending: number;
  due: number;
  keepRunning: boolean;
}

export interface TrayActions {
  show: (command?: ShellCommand) => void;
  setKeepRunning: (on: boolean) => void;
}

/** Puts up the icon, and returns the function that keeps it up to date. */
export function createTray({ show, setKeepRunning }: TrayActions): (state: TrayState) => void {
  const mac = process.platform === 'darwin';
  // macOS tints an image whose name ends in Template to suit the menu bar.
  const tray = new Tray(iconFile(mac ? 'trayTemplate' : 'tray'));
  if (!mac) tray.on('click', () => show());
  let shown: TrayState | undefined;

  return (state) => {
    const { pending, due, keepRunning } = state;
    // Setting the menu would close it under the user's pointer.
    if (shown?.pending === pending && shown.due === due && shown.keepRunning === keepRunning) return;
    shown = state;

    const waiting = pending === 0 ? 'Nothing to review' : `${pending} to review`;
    tray.setToolTip(`Reverie: ${waiting.toLowerCase()}`);
    if (mac) tray.setTitle(pending === 0 ? '' : String(pending));
    if (process.platform !== 'win32') app.setBadgeCount(pending);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Open Reverie', click: () => show() },
        { label: 'New Conversation', click: () => show({ type: 'compose' }) },
        { label: due > 0 ? `Today: ${due} due` : 'Today', click: () => show({ type: 'navigate', path: '/today' }) },
        { label: waiting, enabled: pending > 0, click: () => show({ type: 'navigate', path: '/review' }) },
        { type: 'separator' },
        {
          label: 'Keep Running When the Window Is Closed',
          type: 'checkbox',
          checked: keepRunning,
          click: () => setKeepRunning(!keepRunning),
        },
        { role: 'quit' },
      ]),
    );
  };
}
