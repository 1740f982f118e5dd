import { app, clipboard, dialog, Menu, type MenuItemConstructorOptions } from 'electron';
import { toFailure } from '#shared/errors.ts';
import type { ShellCommand } from '#shared/platform.ts';
import { installCommand } from '../hosts/desktop/command.ts';
import type { MainWindow } from './window.ts';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };

export function installMenu(window: MainWindow, diagnose: () => Promise<string>): void {
  const mac = process.platform === 'darwin';
  const item = (label: string, accelerator: string, command: ShellCommand): Item => ({
    label,
    accelerator,
    click: () => window.show(command),
  });
  const settings = item('Settings…', 'CommandOrControl+,', { type: 'navigate', path: '/settings' });
  const commandLine: Item = { label: 'Install the reverie Command…', visible: app.isPackaged, click: offerCommand };

  const appMenu: Item[] = [
    { role: 'about' },
    SEPARATOR,
    settings,
    commandLine,
    SEPARATOR,
    { role: 'services' },
    { role: 'hide' },
    { role: 'hideOthers' },
    { role: 'unhide' },
    SEPARATOR,
    { role: 'quit' },
  ];
  const fileMenu: Item[] = [
    item('New Conversation', 'CommandOrControl+N', { type: 'compose' }),
    item('New Reminder', 'CommandOrControl+Shift+D', { type: 'navigate', path: '/today/new' }),
    item('Import…', 'CommandOrControl+O', { type: 'import' }),
    SEPARATOR,
    ...(mac ? [] : [settings, commandLine, SEPARATOR]),
    { role: mac ? 'close' : 'quit' },
  ];
  const viewMenu: Item[] = [
    item('Search and Commands…', 'CommandOrControl+K', { type: 'palette' }),
    SEPARATOR,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
    SEPARATOR,
    { role: 'reload' },
    ...(app.isPackaged ? [] : [{ role: 'toggleDevTools' } as const]),
  ];

  const helpMenu: Item[] = [
    { label: 'Copy Diagnostics', click: () => void copyDiagnostics(diagnose) },
    ...(mac ? [] : [{ role: 'about' } as const]),
  ];

  const template: Item[] = [
    ...(mac ? [{ label: app.name, submenu: appMenu }] : []),
    { label: '&File', submenu: fileMenu },
    { role: 'editMenu' },
    { label: '&View', submenu: viewMenu },
    { role: 'windowMenu' },
    { role: 'help', submenu: helpMenu },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}

async function copyDiagnostics(diagnose: () => Promise<string>): Promise<void> {
  try {
    await clipboard.writeText(await diagnose());
    const detail = 'They hold versions, settings and the results of checks, and none of your text, paths or keys.';
    await dialog.showMessageBox({ message: 'The diagnostics are on the clipboard.', detail });
  } catch (error) {
    dialog.showErrorBox('The diagnostics could not be copied', toFailure(error).message);
  }
}

function offerCommand(): void {
  try {
    const file = installCommand(process.env);
    const detail = `It is ${file}. If a new terminal does not find it, add that folder to your PATH.`;
    void dialog.showMessageBox({ message: 'The reverie command is installed.', detail });
  } catch (error) {
    dialog.showErrorBox('The command could not be installed', toFailure(error).message);
  }
}
