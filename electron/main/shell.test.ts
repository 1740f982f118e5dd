import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { MenuItemConstructorOptions } from 'electron';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import type { Client } from '#shared/api/index.ts';
import type { Platform } from '#shared/platform.ts';
import type { Bridge } from '#shared/protocol.ts';
import { connectDesktop } from '../../renderer/app/transport/desktop.ts';
import { locate } from '../hosts/wiring/paths.ts';
import { app, isPrevented, nativeTheme, resetElectron, world } from '../testing/electron-double.ts';
import { startFakeAnthropic } from '../testing/fake-anthropic/index.ts';
import { lightModelFile } from '../testing/models.ts';
import { scratchEnv } from '../testing/probed-engine.ts';
import { startShell } from './shell.ts';

vi.mock('electron', () => import('../testing/electron-double.ts'));

/** Runs the real preload, as a page that loads does, and connects as the renderer does. */
async function loadPage() {
  vi.resetModules();
  await import('../preload/preload.ts');
  return connectDesktop(world.exposed.reverie as Bridge);
}

function theWindow() {
  const [window, ...others] = world.windows;
  if (!window || others.length > 0) throw new Error(`There are ${world.windows.length} windows.`);
  return window;
}

function click(menu: MenuItemConstructorOptions[], label: string) {
  const items = menu.flatMap((item) => (Array.isArray(item.submenu) ? item.submenu : [item]));
  const chosen = items.find((item) => item.label === label)?.click as () => void;
  chosen();
}

async function quit() {
  app.quit();
  await vi.waitUntil(() => world.exitCode !== null, { timeout: 30_000 });
}

describe('the running app', async () => {
  const fake = await startFakeAnthropic();
  const env = { ...scratchEnv(), ANTHROPIC_BASE_URL: fake.baseUrl };
  const commands = vi.fn();
  let client: Client;
  let platform: Platform;

  beforeAll(async () => {
    resetElectron();
    world.paintsHidden = false;
    await startShell({ env, argv: [] });
    ({ client, platform } = await loadPage());
    platform.onCommand(commands);
  });
  afterAll(quit);
  afterAll(fake.close);

  test('its window is sandboxed and isolated, remembers its bounds, and loads from the app’s own scheme', () => {
    expect(theWindow().options).toMatchObject({
      name: 'main',
      windowStatePersistence: true,
      webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
    });
    expect(theWindow().loads).toEqual(['app://reverie/']);
    expect(world.schemes).toMatchObject([{ scheme: 'app', privileges: { standard: true, secure: true } }]);
  });

  test('its window is shown though it was never painted while hidden, as on Wayland', () => {
    expect(theWindow().inFront).toBe(true);
  });

  test('a page is answered though main is told of the wrong frame while the preload runs', async () => {
    const own = world.frame;
    world.frame = { ...own, url: '' };
    const page = await loadPage();
    world.frame = own;
    expect(await page.client.call('settings.get', {})).toHaveProperty('theme');
  });

  test('Help copies diagnostics', async () => {
    click(world.menu, 'Copy Diagnostics');
    await expect.poll(() => world.clipboard).toMatch(/^Reverie \d[^]*system: ok/);
  });

  test('the scheme serves the renderer under the policy, and nothing else', async () => {
    const get = async (url: string) => world.serve?.(new Request(url));
    const page = await get('app://reverie/review');
    expect(await page?.text()).toBe('<title>Reverie</title>');
    expect(page?.headers.get('content-security-policy')).toContain("script-src 'self';");
    expect((await get('app://other/'))?.status).toBe(404);
    expect((await get('app://reverie/assets/..%2f..%2fdata/memory.db'))?.status).toBe(404);
  });

  test('a page cannot navigate away, embed or open a window, and only web links go to the browser', () => {
    const { webContents } = theWindow();
    const urls = ['https://site.example/', 'file:///notes.txt', 'app://reverie.example/', 'app://reverie/chat'];
    expect(urls.map((url) => isPrevented(webContents, 'will-frame-navigate', { url }))).toEqual([
      true,
      true,
      true,
      false,
    ]);
    expect(isPrevented(webContents, 'will-attach-webview')).toBe(true);
    for (const url of urls) expect(webContents.openHandler?.({ url } as never)).toEqual({ action: 'deny' });
    expect(world.opened.splice(0)).toEqual(['https://site.example/']);
  });

  test('every permission is denied but writing to the clipboard', () => {
    const granted = (['media', 'geolocation', 'clipboard-read', 'clipboard-sanitized-write'] as const).map((name) => {
      const grant = vi.fn();
      world.requestPermission?.({} as never, name, grant, {} as never);
      expect(grant).toHaveBeenCalledWith(world.checkPermission?.(null, name, '', { isMainFrame: true }));
      return grant.mock.lastCall?.[0] as boolean;
    });
    expect(granted).toEqual([false, false, false, true]);
  });

  test('the page gets the system’s dialogs, the file manager and the paths of dropped files', async () => {
    expect(await platform.choosePath?.('folder')).toBeNull();
    expect(await platform.choosePath?.('new-file', 'backup.db')).toBeNull();
    world.chosenPaths = ['/chosen'];
    expect(await platform.choosePath?.('file')).toBe('/chosen');
    await platform.reveal?.('/chosen');
    expect(world.opened).toEqual(['/chosen']);
    expect(await platform.pathOf(new File(['{}'], 'a.json'))).toBe('/dropped/a.json');
    await expect(platform.pathOf(new File([], 'b.json'))).rejects.toThrow('b.json is not on this disk');
  });

  test('the menu sends its commands to the page', async () => {
    click(world.menu, 'Import…');
    await expect.poll(() => commands.mock.lastCall).toEqual([{ type: 'import' }]);
  });

  test('the key is encrypted by the system, and is nowhere in the data folder as it is', async () => {
    await client.call('models.setKey', { key: fake.apiKey });
    const files = readdirSync(env.REVERIE_HOME, { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
    expect(files.map(({ name }) => name)).toContain('key.encrypted');
    for (const { parentPath, name } of files) {
      expect(readFileSync(join(parentPath, name), 'latin1')).not.toContain(fake.apiKey);
    }
    expect(await client.call('models.clearKey', {})).toEqual({ source: null });
  });

  test('the shortcut opens the composer, follows its setting, and says when it cannot be had', async () => {
    world.shortcuts.get('CommandOrControl+Shift+Space')?.();
    await expect.poll(() => commands.mock.lastCall).toEqual([{ type: 'compose' }]);

    await client.call('settings.set', { shortcut: 'Alt+R', theme: 'dark' });
    await expect.poll(() => [...world.shortcuts.keys()]).toEqual(['Alt+R']);
    expect(nativeTheme.themeSource).toBe('dark');

    world.takenShortcuts = ['Alt+T'];
    for (const shortcut of ['Alt+T', 'no keys at all']) {
      await client.call('settings.set', { shortcut });
      await expect.poll(() => world.notifications.at(-1)?.options.body).toContain(shortcut);
    }
    expect(world.shortcuts.size).toBe(0);
  });

  test('a second instance brings the window back', () => {
    Object.assign(theWindow(), { minimised: true, inFront: false });
    app.emit('second-instance');
    expect(theWindow()).toMatchObject({ minimised: false, inFront: true });
  });

  test('a page that crashes is loaded again', async () => {
    const before = theWindow().loads.length;
    theWindow().webContents.emit('render-process-gone', {}, { reason: 'crashed' });
    await expect.poll(() => theWindow().loads.length).toBe(before + 1);
  });

  test('entering the sample reloads the page onto another store, and a command from the tray leaves it', async () => {
    await client.call('memory.remember', { text: 'I keep bees.', scope: 'apiary' });
    const before = theWindow().loads.length;
    await platform.setSample(true);
    expect([await platform.inSample(), theWindow().loads.length]).toEqual([true, before + 1]);
    expect(await (await loadPage()).client.call('memory.scopes', {})).not.toContain('apiary');

    click(world.trays[0]?.menu ?? [], 'New Conversation');
    await expect.poll(() => platform.inSample()).toBe(false);
    expect(await (await loadPage()).client.call('memory.scopes', {})).toEqual(['apiary']);
  });

  test('a frame that is not the app’s own page gets no answer', async () => {
    const own = world.frame;
    for (const frame of [
      { ...own, url: 'https://site.example/' },
      { ...own, parent: own as never },
    ]) {
      world.frame = frame;
      const stranger = await loadPage();
      void stranger.client.call('settings.set', { maxThreads: 3 });
      await expect(stranger.platform.inSample()).rejects.toThrow('only its own page');
    }
    world.frame = own;
    expect((await (await loadPage()).client.call('settings.get', {})).maxThreads).not.toBe(3);
  });

  test('closing the window quits, unless the user has asked it to keep running', async () => {
    const tray = () => world.trays[0]?.menu ?? [];
    const toggle = async (checked: boolean) => {
      click(tray(), 'Keep Running When the Window Is Closed');
      await expect.poll(() => tray().find(({ type }) => type === 'checkbox')?.checked).toBe(checked);
    };
    await toggle(true);
    theWindow().close();
    await toggle(false);
    expect(world.exitCode).toBeNull();

    click(tray(), 'Open Reverie');
    theWindow().close();
    await expect.poll(() => world.exitCode).toBe(0);
  });
});

describe('the self-test', () => {
  beforeEach(resetElectron);

  async function selfTest(env, settings) {
    mkdirSync(env.REVERIE_HOME);
    writeFileSync(locate(env).configFile, JSON.stringify(settings));
    const result = join(env.REVERIE_HOME, 'result.json');
    await loadPage();
    await startShell({ env, argv: [`--self-test=${result}`] });
    return JSON.parse(readFileSync(result, 'utf8')).map(({ name, state }) => `${state} ${name}`);
  }

  test('shows the window, calls through the preload, embeds a text and exits', async () => {
    const steps = await selfTest(scratchEnv(), { embeddingModel: await lightModelFile() });
    expect([steps, world.exitCode]).toEqual([['ok window', 'ok preload', 'ok embedding'], 0]);
  });

  test('fails when the model is gone', async () => {
    const env = scratchEnv();
    const steps = await selfTest(env, { embeddingModel: join(env.REVERIE_HOME, 'gone.gguf') });
    expect([steps.at(-1), world.exitCode]).toEqual(['failed embedding', 1]);
  });
});

describe('a start that goes no further', () => {
  beforeEach(resetElectron);
  afterEach(() => expect(world.windows).toEqual([]));

  test('a second instance quits', async () => {
    world.firstInstance = false;
    await startShell({ env: scratchEnv(), argv: [] });
    expect(world.exitCode).toBe(0);
  });

  test('a refused store is shown plainly', async () => {
    const env = scratchEnv();
    mkdirSync(env.REVERIE_HOME);
    writeFileSync(locate(env).storeFile, 'These are somebody’s notes. '.repeat(100));
    await startShell({ env, argv: [] });
    expect(world.dialogs).toEqual([expect.stringMatching(/^Reverie cannot start: .*memory\.db/)]);
    expect(world.exitCode).toBe(1);
  });
});
