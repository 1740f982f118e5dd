import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, globalShortcut } from 'electron';
import { toFailure } from '#shared/errors.ts';
import type { ShellCommand } from '#shared/platform.ts';
import { asClient } from '#shared/protocol.ts';
import { rendererFolder } from '../hosts/transport/renderer-files.ts';
import { locate } from '../hosts/wiring/paths.ts';
import { openStores, type Stores } from '../hosts/worker/stores.ts';
import { superviseEngine } from '../hosts/worker/supervisor.ts';
import { followEngine } from './follow.ts';
import { answerWindow } from './ipc.ts';
import { openKeychain } from './keychain.ts';
import { installMenu } from './menu.ts';
import { declareScheme, serveRenderer } from './scheme.ts';
import { lockDownContents, lockDownSession } from './security.ts';
import { createMainWindow, type MainWindow } from './window.ts';

/** As in electron-builder.yml. Windows shows no notification without it. */
const APP_ID = 'app.reverie.desktop';

interface Start {
  env: NodeJS.ProcessEnv;
  argv: string[];
}

/** The desktop app from start to end. All that comes before the first `await` must precede Electron's `ready`. */
export async function startShell({ env, argv }: Start): Promise<void> {
  try {
    const { home, storeFile } = locate(env);
    if (!isOnlyInstance(home, storeFile)) {
      app.quit();
      return;
    }
    if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
    declareScheme();
    lockDownContents();

    await app.whenReady();
    lockDownSession();
    serveRenderer(rendererFolder(env));
    const keys = await openKeychain(join(home, 'key.encrypted'));
    const stores = await openStores((sample) => superviseEngine({ env, sample, keys }), false);
    closeBeforeQuitting(stores);
    await showStores(stores, argv.includes('--sample'));
  } catch (error) {
    dialog.showErrorBox('Reverie cannot start', toFailure(error).message);
    app.exit(1);
  }
}

/** Electron's lock goes with its own data folder, so giving each store a folder allows one instance for each. */
function isOnlyInstance(home: string, storeFile: string): boolean {
  const folder = join(home, 'desktop', createHash('sha256').update(storeFile).digest('hex').slice(0, 8));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setPath('userData', folder);
  return app.requestSingleInstanceLock();
}

async function showStores(stores: Stores, sample: boolean): Promise<void> {
  const own = asClient(stores.shown());
  if (sample) await stores.setSample(true);

  const window = createMainWindow();
  answerWindow(stores, window);
  installMenu(window);
  const { keepsRunning } = await followEngine(own, (command) => void showOwnStore(stores, window, command));

  app.on('second-instance', () => window.show());
  app.on('activate', () => window.show());
  app.on('window-all-closed', () => {
    if (!keepsRunning()) app.quit();
  });
  window.show();
}

/** The tray, the shortcut and notifications are about the user's own store, so a command of theirs leaves the sample. */
async function showOwnStore(stores: Stores, window: MainWindow, command?: ShellCommand): Promise<void> {
  if (command && stores.inSample()) {
    await stores.setSample(false);
    window.reload();
  }
  window.show(command);
}

function closeBeforeQuitting(stores: Stores): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    globalShortcut.unregisterAll();
    void stores.close().finally(() => app.exit(0));
  });
}
