import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchUser } from '../../testing/scratch-user.ts';
import { openHost } from '../wiring/index.ts';
import { checkMachine } from './checks.ts';
import { diagnoseApp } from './diagnostics.ts';
import { type Machine, powerlessSandbox, readMachine } from './facts.ts';
import { fileSystemOf, folderWarning } from './folder.ts';
import { checkModels } from './model-checks.ts';

const WELL = {
  arch: 'x64',
  release: '15.1',
  app: 'installed',
  network: { proxy: null, proxyProblem: null, systemCertificates: 150, certificateProblem: null },
  folderWarning: null,
  troubles: [],
  hasEncryptedKeys: true,
} satisfies Partial<Machine>;

const linux = (own = {}, more = {}): Machine => ({
  ...WELL,
  platform: 'linux',
  linux: {
    glibc: '2.34',
    hasGlibcxx: true,
    wayland: true,
    hasDesktopEntry: true,
    namespacesDenied: true,
    powerlessSandbox: null,
    ...own,
  },
  ...more,
});
const mac = (own = {}, more = {}): Machine => ({
  ...WELL,
  platform: 'darwin',
  mac: { blockedByGatekeeper: false, ...own },
  ...more,
});
const windows = (own = {}, more = {}): Machine => ({
  ...WELL,
  platform: 'win32',
  windows: { missingLibraries: [], commandScript: '', hookSettings: '', ...own },
  ...more,
});

const unwell = (findings) =>
  findings.filter(({ state }) => state !== 'ok').map(({ name, state, detail }) => `${state} ${name}: ${detail}`);

test('a machine that has all that is needed gets no warning', () => {
  const machines = [
    linux(),
    mac(),
    mac({}, { arch: 'arm64', release: '14.0' }),
    windows({ commandScript: 'chcp 65001 José' }),
  ];
  expect(unwell(machines.flatMap(checkMachine))).toEqual([]);
});

test.each([
  [/^failed system: .*glibc 2\.31.*Ubuntu 22\.04/, linux({ glibc: '2.31' })],
  [/^failed system: .*glibc 2\.9,/, linux({ glibc: '2.9' })],
  [/^failed system: .*musl/, linux({ glibc: null })],
  [/^failed system: .*needs 15/, mac({}, { release: '14.7' })],
  [/^failed system: .*needs 14/, mac({}, { arch: 'arm64', release: '13.6' })],
  [/^failed system: .*x64 installer/, windows({}, { arch: 'arm64' })],
  [/^warning libraries: .*GLIBCXX_3\.4\.30/, linux({ hasGlibcxx: false })],
  [/^warning libraries: .*MSVCP140.*Visual C\+\+/, windows({ missingLibraries: ['MSVCP140.dll'] })],
  [
    /^warning sandbox: .*sudo chmod 4755 '\/my app\/chrome-sandbox'/,
    linux({ powerlessSandbox: '/my app/chrome-sandbox' }),
  ],
  [/^warning sandbox: .*Install the deb/, linux({}, { app: 'appimage' })],
  [/^warning shortcut: .*menu entry/, linux({ hasDesktopEntry: false })],
  [/^warning shortcut: .*Choose another/, mac({}, { troubles: ['shortcut'] })],
  [/^warning window: .*--self-test/, mac({}, { troubles: ['port'] })],
  [/^warning keychain: .*in a file/, mac({}, { troubles: ['keychain'] })],
  [/^warning notifications: .*tray/, mac({}, { troubles: ['notifications'] })],
  [/^warning gatekeeper: .*Open Anyway/, mac({ blockedByGatekeeper: true })],
  [/^warning command: .*again/, windows({ commandScript: '"C:\\Users\\José\\Reverie.exe"' })],
  [
    /^warning hooks: .*reverie connect/,
    windows({ hookSettings: `"ELECTRON_RUN_AS_NODE=1 'Reverie.exe' 'reverie-hook.cjs'"` }),
  ],
])('doctor says %s', (cure, machine) => {
  expect(unwell(checkMachine(machine))).toEqual([expect.stringMatching(cure)]);
});

test('the sandbox’s helper as npm installs it is named, only where namespaces are denied', () => {
  const { home } = scratchUser();
  writeFileSync(join(home, 'chrome-sandbox'), '', { mode: 0o755 });
  expect([true, false].map((denied) => powerlessSandbox(join(home, 'electron'), denied))).toEqual([
    join(home, 'chrome-sandbox'),
    null,
  ]);
});

test('a store in a synced folder is warned of, by its name or its mark, through a link, and before it exists', () => {
  const { home } = scratchUser();
  for (const folder of ['OneDrive - Acme/data', 'shared/.stfolder', 'Dropboxes'])
    mkdirSync(join(home, folder), { recursive: true });
  symlinkSync(join(home, 'OneDrive - Acme/data'), join(home, 'linked'), 'junction');
  const warned = ['linked', 'shared/new', 'Dropboxes', '.'].map(
    (folder) => folderWarning(join(home, folder, 'memory.db')) !== null,
  );
  expect(warned).toEqual([true, true, false, false]);
});

test.each([
  '/dev/vda / ext4 rw 0 0\nnas:/home /mnt/my\\040nas nfs rw 0 0\n',
  '/dev/disk3s1 on / (ext4, local)\nnas:/home on /mnt/my nas (nfs, nodev)\n',
])('a folder’s file system is that of the nearest mount above it', (table) => {
  expect(['/mnt/my nas/ana', '/mnt/my nasty'].map((folder) => fileSystemOf(folder, table))).toEqual(['nfs', 'ext4']);
});

describe('with an engine', () => {
  async function setUp(settings) {
    const { env } = scratchUser();
    const host = await openHost({ env, lifetime: 'short' });
    onTestFinished(() => host.close());
    const client = host.client('user');
    await client.call('settings.set', settings);
    return { env, client, ills: async () => unwell(await checkModels(client.call, env, readMachine(env))).join('\n') };
  }

  /** Answers each path with its page, and any other as not found. */
  async function serving(pages) {
    const server = createServer(({ url = '' }, response) => {
      const page = pages[url.split('?')[0]];
      response
        .writeHead(page ? 200 : 404, { 'content-type': 'application/json', connection: 'close' })
        .end(JSON.stringify(page ?? {}));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    return { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server };
  }

  const LISTED = { '/v1/models': { data: [{ id: 'qwen3:latest' }] } };
  const OLLAMA = { ...LISTED, '/api/ps': { models: [{ name: 'qwen3:latest', context_length: 4096 }] } };

  test.each([
    [/failed server: .*ollama pull/, { '/v1/models': { object: 'list', data: null } }, null],
    [/warning context: .*within 4096 .*OLLAMA_CONTEXT_LENGTH/, OLLAMA, null],
    [/warning context: serverContextTokens is 32000, .* is 4096/, OLLAMA, 32_000],
    [
      /warning context: .*within 2048 /,
      { ...LISTED, '/props': { default_generation_settings: { n_ctx: 2048 } } },
      null,
    ],
    [/warning context: The server does not say/, LISTED, null],
  ])('doctor says %s', async (cure, pages, serverContextTokens) => {
    const { baseUrl } = await serving(pages);
    expect(await (await setUp({ baseUrl, chatModel: 'qwen3', serverContextTokens })).ills()).toMatch(cure);
  });

  test('a local server that hangs up has its usual ports named', async () => {
    const { baseUrl, server } = await serving({});
    server.on('connection', (socket) => socket.destroy());
    expect(await (await setUp({ baseUrl })).ills()).toMatch(/failed key: .*11434.*9931.*8080/);
  });

  test('a Claude model of unknown price is named', async () => {
    const { client, ills } = await setUp({ baseUrl: (await serving(LISTED)).baseUrl, dreamModel: 'claude-next-9' });
    await client.call('models.setKey', { key: 'a-key' });
    expect(await ills()).toContain('warning prices: The price of claude-next-9 is');
  });

  test('diagnostics hold the checks, settings and events, and no text, path, host or key of the user’s', async () => {
    const { baseUrl } = await serving(LISTED);
    const { env, client, ills } = await setUp({
      baseUrl,
      chatModel: 'private-model',
      localModel: '/private.gguf',
      workspaceId: 'wrkspc_private',
      maxThreads: 7,
      instructions: 'Keep it private.',
      dreamModel: 'private/private',
      providers: { private: { api: 'openai', baseUrl } },
      modelDetails: { 'private/private': { contextTokens: 2048 } },
    });
    await client.call('models.setKey', { key: 'private-key' });
    await client.call('memory.remember', { text: 'A private matter.', scope: 'private' });
    await client.call('reminders.set', { text: 'A private errand', when: 'tomorrow' });
    await client.call('tools.add', { name: 'private', server: { command: '${private}' } });
    mkdirSync(join(env.REVERIE_HOME, 'logs'), { recursive: true });
    const logged = {
      at: '2026-01-01T00:00:00.000Z',
      pid: 1,
      event: 'job-failed',
      model: 'private',
      code: 'overloaded',
    };
    writeFileSync(join(env.REVERIE_HOME, 'logs', 'reverie.log'), `${JSON.stringify(logged)}\nprivate\n`);

    const report = await diagnoseApp(env, client);
    for (const line of ['system: ok', 'context: warning', 'maxThreads: 7', 'baseUrl: (set)', 'job-failed overloaded'])
      expect(report).toContain(line);
    expect(report).toMatch(/provider: \w+[^]*tools: warning/);
    expect(await ills()).toContain('warning tools: private: It needs the variable private');
    for (const own of ['private', '127.0.0.1', env.HOME]) expect(report).not.toContain(own);
  });
});
