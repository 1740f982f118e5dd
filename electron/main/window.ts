import { join } from 'node:path';
import { BrowserWindow, Menu } from 'electron';
import type { ShellCommand } from '#shared/platform.ts';
import { CHANNELS } from '#shared/protocol.ts';
import { iconFile } from './icons.ts';
import { START_PAGE } from './scheme.ts';

/** The one window, which is made again when it is wanted after having been closed. */
export interface MainWindow {
  /** Brings it to the front, and hands its page the command once that has loaded. */
  show(command?: ShellCommand): void;
  /** Starts its page afresh, if it is open. */
  reload(): void;
}

/** A page that crashes again within this time is not loaded again, or it might never stop. */
const CRASH_LOOP_MS = 10_000;

export function createMainWindow(): MainWindow {
  let window: BrowserWindow | null = null;
  let loaded = Promise.resolve();
  let crashedAt = -Infinity;

  function reload(): void {
    // It also rejects when a newer load takes its place, which is no failure.
    if (window) loaded = window.loadURL(START_PAGE).catch(console.warn);
  }

  function open(): void {
    window = newBrowserWindow();
    window.on('closed', () => (window = null));
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (reason !== 'clean-exit' && performance.now() - crashedAt > CRASH_LOOP_MS) setImmediate(reload);
      crashedAt = performance.now();
    });
    reload();
  }

  return {
    reload,
    show(command) {
      if (window === null) open();
      else bringToFront(window);
      if (command) void loaded.then(() => window?.webContents.send(CHANNELS.command, command));
    },
  };
}

function newBrowserWindow(): BrowserWindow {
  const window = new BrowserWindow({
    // Electron remembers the bounds under this name, and fits them to the displays that there are.
    name: 'main',
    windowStatePersistence: true,
    title: 'Reverie',
    icon: iconFile('icon'),
    width: 1280,
    height: 820,
    minWidth: 720,
    minHeight: 480,
    show: false,
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: process.platform === 'darwin',
    },
  });
  let shown = false;
  function showOnce(): void {
    if (!shown) window.show();
    shown = true;
  }
  window.once('ready-to-show', showOnce);
  // On Wayland a hidden window may never be painted, and so never be ready.
  window.webContents.once('did-finish-load', showOnce);
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    if (isEditable || selectionText !== '') Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  return window;
}

function bringToFront(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}
