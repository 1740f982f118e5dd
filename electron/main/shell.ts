import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, globalShortcut } from 'electron';
import type { Client } from '#shared/api/index.ts';
import { toFailure } from '#shared/errors.ts';
import type { ShellCommand } from '#shared/platform.ts';
import { asClient } from '#shared/protocol.ts';
import { SELF_TEST_SWITCH, type SelfTestStep } from '../hosts/desktop/self-test.ts';
import { folderWarning } from '../hosts/machine/folder.ts';
import { troubleNoter } from '../hosts/machine/troubles.ts';
import { rendererFolder } from '../hosts/transport/renderer-files.ts';
import { locate } from '../hosts/wiring/paths.ts';
import { openStores, type Stores } from '../hosts/worker/stores.ts';
import { superviseEngine } from '../hosts/worker/supervisor.ts';
import { followEngine } from './follow.ts';
import { answerWindow } from './ipc.ts';
import { openKeychain } from './keychain.ts';
import { installMenu } from './menu.ts';
import { notify } from './notify.ts';
import { withSystemProxy } from './proxy.ts';
import { declareScheme, serveRenderer } from './scheme.ts';
import { lockDownContents, lockDownSession } from './security.ts';
import { testSelf } from './self-test.ts';
import { createMainWindow, type MainWindow } from './window.ts';

/** As in electron-builder.yml. Windows shows no notification without it. */
const APP_ID = 'app.reverie.desktop';

interface Start {
  env: NodeJS.ProcessEnv;
  argv: string[];
}

/** The desktop app from start to end. All that comes before the first `await` must precede Electron's `ready`. */
export async function startShell({ env: given, argv }: Start): Promise<void> {
  const resultFile = argv.find((word) => word.startsWith(SELF_TEST_SWITCH))?.slice(SELF_TEST_SWITCH.length);
  try {
    const paths = locate(given);
    if (!isOnlyInstance(paths.home, paths.storeFile)) {
      app.quit();
      return;
    }
    if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
    declareScheme();
    lockDownContents();

    await app.whenReady();
    lockDownSession();
    serveRenderer(rendererFolder(given));
    const env = await withSystemProxy(given);
    const keys = openKeychain(paths);
    const stores = await openStores((sample) => superviseEngine({ env, sample, keys }), false);
    const closing = new AbortController();
    const close = (): Promise<void> => {
      closing.abort();
      return stores.close();
    };
    closeBeforeQuitting(close);
    await showStores(env, stores, argv.includes('--sample'), closing.signal);
    if (resultFile === undefined) return;
    const steps = await testSelf(asClient(stores.shown()));
    await close();
    endSelfTest(resultFile, steps);
  } catch (error) {
    const { message } = toFailure(error);
    if (resultFile !== undefined) {
      endSelfTest(resultFile, [{ name: 'start', state: 'failed', detail: message }]);
      return;
    }
    dialog.showErrorBox('Reverie cannot start', message);
    app.exit(1);
  }
}

function endSelfTest(resultFile: string, steps: SelfTestStep[]): void {
  writeFileSync(resultFile, JSON.stringify(steps));
  app.exit(steps.some(({ state }) => state === 'failed') ? 1 : 0);
}

/** Loaded only when asked for: it brings the Messages API's client with it. */
async function diagnose(env: NodeJS.ProcessEnv, client: Client): Promise<string> {
  return (await import('../hosts/machine/diagnostics.ts')).diagnoseApp(env, client);
}

/** Electron's lock goes with its own data folder, so giving each store a folder allows one instance for each. */
function isOnlyInstance(home: string, storeFile: string): boolean {
  const folder = join(home, 'desktop', createHash('sha256').update(storeFile).digest('hex').slice(0, 8));
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setPath('userData', folder);
  return app.requestSingleInstanceLock();
}

async function showStores(
  env: NodeJS.ProcessEnv,
  stores: Stores,
  sample: boolean,
  closing: AbortSignal,
): Promise<void> {
  const own = asClient(stores.shown());
  if (sample) await stores.setSample(true);

  const { home, storeFile } = locate(env);
  const note = troubleNoter(home);
  const window = createMainWindow();
  answerWindow(stores, window, note);
  installMenu(window, () => diagnose(env, own));
  const show = (command?: ShellCommand): void => void showOwnStore(stores, window, command);
  const { keepsRunning } = await followEngine(own, show, note, closing, () => stores.inSample());

  app.on('second-instance', () => window.show());
  app.on('activate', () => window.show());
  app.on('window-all-closed', () => {
    if (!keepsRunning()) app.quit();
  });
  window.show();

  const warning = folderWarning(storeFile);
  if (warning !== null) notify({ title: 'Your memory is at risk', body: warning }, note, () => window.show());
}

/** The tray, the shortcut and notifications are about the user's own store, so a command of theirs leaves the sample. */
async function showOwnStore(stores: Stores, window: MainWindow, command?: ShellCommand): Promise<void> {
  if (command && stores.inSample()) {
    await stores.setSample(false);
    window.reload();
  }
  window.show(command);
}

function closeBeforeQuitting(close: () => Promise<void>): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    globalShortcut.unregisterAll();
    void close().finally(() => app.exit(0));
  });
}
