import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { testEngine } from '../../testing/engine.ts';
import { runProgram } from '../../testing/program.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { CLIENTS } from './clients.ts';
import { hookCommand } from './edits.ts';
import { createConnectFeature } from './index.ts';

const SERVERS =
  '{\n  // mine\n  "theme": "dark",\n  "mcpServers": {\n    "other": {\n      "command": "other"\n    }\n  }\n}\n';
const HOOKS = `${JSON.stringify({ hooks: { Stop: [{ matcher: '', hooks: [{ type: 'command', command: 'say done' }] }] } }, null, 2)}\n`;
const TOML = '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "other"\n';

function setUp(client, contents = []) {
  const user = scratchUser();
  const files = CLIENTS[client].files(user.env).map(([file]) => file);
  contents.forEach((content, index) => {
    mkdirSync(dirname(files[index]), { recursive: true });
    writeFileSync(files[index], content);
  });
  const t = testEngine({ features: [createConnectFeature(user.env)] });
  return {
    user,
    files,
    read: () => files.map((file) => readFileSync(file, 'utf8')),
    set: (connected, preview = false) => t.call('connect.set', { client, connected, preview }),
    t,
    state: async () => (await t.call('connect.list', {})).find((found) => found.client === client).state,
  };
}

test.each([
  ['claude-code', [SERVERS, HOOKS]],
  ['claude-desktop', [SERVERS]],
  ['cursor', [SERVERS.replaceAll('\n', '\r\n')]],
  ['codex', [TOML, HOOKS]],
  ['codex', [TOML.replaceAll('\n', '\r\n'), HOOKS]],
])(
  '%s: connecting previews, backs up, is safe to repeat, and disconnecting restores every byte',
  async (client, contents) => {
    const { read, set, state } = setUp(client, contents);

    expect((await set(true, true)).changes[0].diff).toMatch(/^\+.*reverie/m);
    expect([read(), await state()]).toEqual([contents, 'disconnected']);
    const { changes } = await set(true);
    expect(changes.map(({ backup }) => readFileSync(backup, 'utf8'))).toEqual(contents);
    expect([(await set(true)).changes, await state()]).toEqual([[], 'connected']);
    await set(false);
    expect(read()).toEqual(contents);
  },
);

test('a new connection reads memories, and one from before grants reads everything until it is narrowed', async () => {
  const { t } = setUp('cursor', ['{"mcpServers": {"reverie": {"command": "reverie", "args": ["mcp"]}}}']);
  await t.call('connect.set', { client: 'codex', connected: true });
  expect(await t.call('clients.list', {})).toMatchObject({
    clients: [
      { id: 'cursor', grant: 'everything' },
      { id: 'codex', grant: 'memories' },
    ],
    toNarrow: ['cursor'],
  });
  await t.call('clients.answerSuggestion', { narrow: [] });
  expect(await t.call('clients.list', {})).toMatchObject({ clients: [{ grant: 'everything' }, {}], toNarrow: [] });
});

test('an entry for another store is outdated, and is replaced and not doubled', async () => {
  const { user, read, set, state } = setUp('codex', [TOML]);
  await set(true);
  user.env.REVERIE_HOME += '-moved';
  expect(await state()).toBe('outdated');
  await set(true);
  expect(parse(read()[0]).mcp_servers.reverie.env.REVERIE_HOME).toMatch(/-moved$/);
});

test('a file saved as UTF-16 is read, and one that is broken leaves every file as it was', async () => {
  const { files, read, set } = setUp('claude-code', [Buffer.from(`\uFEFF${SERVERS}`, 'utf16le'), '{"hooks": ']);
  await expect(set(true)).rejects.toThrow(/settings\.json cannot be edited/);
  expect(existsSync(`${files[0]}.reverie-backup`)).toBe(false);
  writeFileSync(files[1], '');
  await set(true);
  expect(read()[0]).toMatch(/\/\/ mine[^]*"other"[^]*"reverie"/);
});

test('the hook that is written runs as it stands, with no environment', async () => {
  const { user, read } = setUp('claude-code');
  await user.reverie(['remember', 'Is called Ana.', '--core']);
  await user.reverie(['connect', 'claude-code']);
  const { command, args } = JSON.parse(read()[1]).hooks.SessionStart[0].hooks[0];
  expect((await runProgram(command, args, { HOME: user.home }, '{}')).stdout).toContain('Is called Ana.');
});

test('on Windows the installed app’s hook names PowerShell, and each word stays a word', () => {
  const launch = { command: "C:\\O'Neil’s $app\\Reverie.exe", args: ['Stop'], env: { ELECTRON_RUN_AS_NODE: '1' } };
  expect(hookCommand(launch, 'win32')).toEqual({
    shell: 'powershell',
    command: expect.stringContaining(
      `$env:ELECTRON_RUN_AS_NODE = '1'; [Console]::In.ReadToEnd() | & 'C:\\O''Neil’’s $app\\Reverie.exe' 'Stop' |`,
    ),
  });
});
