import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Command } from 'commander';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { api } from '#shared/api/index.ts';
import { ROUTES } from '#shared/protocol.ts';
import { Settings } from '#shared/settings.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { IMPORTED_FOLDER, LIVED, openLivedStore } from '../../testing/fixtures/lived.ts';
import { BUILT } from '../../testing/program.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { createCli } from '../cli/cli.ts';
import { addCommands } from '../cli/commands/index.ts';
import { toJson } from '../cli/terminal.ts';
import { callFor, HOOK_EVENTS } from '../hooks/payload.ts';
import { listenSocket } from '../socket/listen.ts';
import { breaches, commandFacts, inputFacts, resultFacts, type Surface, zodFacts } from './facts.ts';

const { names } = LIVED;

/** Recorded from version 0.1.0. A line in it is a promise: it is never changed or removed. */
function released(...kinds: string[]): Surface {
  const sections = readFileSync(join(import.meta.dirname, 'surface-0.1.0.txt'), 'utf8')
    .trim()
    .split('\n\n');
  const subjects = sections.map((section) => section.split('\n  ')).map(([subject, ...facts]) => [subject, facts]);
  for (const kind of kinds) expect(sections.filter((section) => section.startsWith(`${kind} `))).not.toEqual([]);
  return Object.fromEntries(subjects.filter(([subject]) => kinds.includes(subject.split(' ')[0])));
}

function programFor(cli) {
  const program = new Command('reverie').exitOverride();
  addCommands(program, cli);
  return program;
}

function commandsUnder(parent, words = []) {
  return parent.commands.flatMap((command) => [
    [[...words, command.name()].join(' '), command],
    ...commandsUnder(command, [...words, command.name()]),
  ]);
}

test('every command, method, setting, route and hook event still takes what it took', () => {
  const payload = { session_id: 's', cwd: '/p', prompt: 'p', tool_name: 'Bash', transcript_path: '/t', error: 'e' };
  const today = Object.fromEntries([
    ...commandsUnder(programFor(createCli({}, () => true))).map(([name, command]) => [
      `command ${name}`,
      commandFacts(command),
    ]),
    ...Object.entries(api).map(([name, { callers, input }]) => [
      `method ${name}`,
      [...callers.map((caller) => `caller: ${caller}`), ...zodFacts(input)],
    ]),
    ...Object.entries(Settings.shape).map(([name, schema]) => [`setting ${name}`, zodFacts(schema)]),
    ...Object.values(ROUTES).map((path) => [`route ${path}`, []]),
    ...HOOK_EVENTS.map((event) => [`hook ${event}`, [`calls: ${callFor(event, payload, {})?.name}`]]),
  ]);
  expect(breaches(released('command', 'method', 'setting', 'route', 'hook'), today)).toEqual([]);
});

// Left out: app, serve and memory init, which start a window, a server or a model; mcp and hook, which print no result.
test('every command still prints the fields that it printed under --json', async () => {
  const t = openLivedStore();
  const user = scratchUser();
  const today = {};
  const inLivedStore = { client: () => Promise.resolve(t.client('user')), call: t.call };
  async function run(
    name,
    args = [],
    engine: object = inLivedStore,
  ): Promise<{ id?: string; proposals?: { id: string }[] }> {
    let printed = {};
    const print = (value) => (printed = JSON.parse(toJson(value)));
    const cli = {
      ...createCli(user.env, () => true),
      ...engine,
      print,
      warn: () => undefined,
      progress: () => undefined,
    };
    await programFor(cli)
      .parseAsync([...name.split(' '), ...args], { from: 'user' })
      .finally(() => cli.close());
    (today[`json ${name}`] ??= []).push(...resultFacts(printed));
    return printed;
  }

  for (const name of [
    'memory stats',
    'memory render',
    'proposals history',
    'dream stats',
    'imports list',
    'threads list',
    'config list',
  ])
    await run(name);
  for (const id of [names.bees, names.monday, names.merged, names.tabs, names.note, LIVED.recalled['京都'][0]])
    for (const name of ['memory inspect', 'memory trace']) await run(name, [id]);
  await run('memory graph', [names.monday, '--sources']);
  for (const cue of ['hives', 'kayak', 'tabs'])
    for (const name of ['memory recall', 'memory context']) await run(name, [cue]);
  for (const state of ['pending', 'approved', 'rejected']) {
    const { proposals } = await run('proposals list', ['--state', state]);
    for (const { id } of proposals ?? []) await run('proposals show', [id]);
  }
  await run('dream replay', [names.dream]);
  for (const id of [names.chat, names.fork]) await run('threads show', [id]);
  await run('config get', ['review']);
  await run('config set', ['maxThreads', '5']);

  await run('proposals edit', [names.move, '--text', 'I live in Braga now']);
  await run('memory edit', [names.porto, '--text', 'I live in central Porto']);
  await run('proposals update', [names.move]);
  await run('proposals approve', [names.move]);
  await run('proposals reject', [names.edited, '--reason', 'Not yet']);
  await run('proposals undo', [names.edited]);
  await run('proposals approve', ['--all', '--kind', 'prune']);
  await run('proposals reject', ['--all', '--kind', 'merge']);
  const { id } = await run('remember', ['I row on Tuesdays']);
  for (const name of ['memory promote', 'memory demote']) await run(name, [id]);
  await run('imports approve', [names.import]);
  await run('memory forget', [names.monday, '--dry-run']);
  await run('memory forget', ['--text', 'hives', '--yes']);
  await run('imports undo', [names.import, '--yes']);
  for (const flags of [['--dry-run'], []]) await run('import', [IMPORTED_FOLDER, ...flags]);
  await run('memory reindex');

  t.models.model = scriptedModel(() => Promise.reject(new Error('The model is down.')));
  const { threadId, messageId } = await t.call('chat.send', { text: 'Is anyone there?', threadId: 'new' });
  await expect(t.call('chat.answer', { messageId })).rejects.toThrow();
  await run('threads show', [threadId]);
  t.models.model = scriptedModel(() => new Promise(() => undefined));
  for (const name of ['threads retry', 'threads cancel']) await run(name, [threadId]);
  t.models.model = scriptedModel((request) => {
    if (request.role === 'dream') return dreamReply(request, /printer/, 'Thick paper is bad for the printer');
    return request.schema ? consolidationReply(request) : `With tabs. [[${names.tabs}]]`;
  });
  await run('ask', ['How does Orchard indent?', '--new']);
  await run('consolidate');
  await run('dream run');
  await t.call('clients.propose', { text: 'I own a canoe', excerpt: 'I own a canoe', client: 'an editor' });
  await run('dream review');

  for (const name of ['export', 'backup']) await run(name, [join(user.home, name)]);
  await run('restore', [join(user.home, 'backup'), '--yes']);
  for (const name of ['connect', 'disconnect']) await run(name, ['cursor']);
  await run('doctor', [], {});
  expect(breaches(released('json'), today)).toEqual([]);
});

test('every MCP tool and resource still takes and gives what it did', async () => {
  const t = openLivedStore();
  const socket = await listenSocket(t, join(t.home, 'memory.db'));
  const client = new Client({ name: 'an editor', version: '1' });
  onTestFinished(() => client.close().then(() => socket.close()));
  const args = [join(BUILT, 'cli.js'), 'mcp'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: scratchUser(t.home).env }));

  const today = {};
  for (const { name, inputSchema } of (await client.listTools()).tools) today[`tool ${name}`] = inputFacts(inputSchema);
  for (const { uri, mimeType } of (await client.listResources()).resources)
    today[`resource ${uri}`] = [`type: ${mimeType}`, ...resultFacts((await client.readResource({ uri })).contents)];
  const calls: [string, object][] = [
    ['recall', { cue: 'hives kayak tabs' }],
    ...[names.bees, names.monday, names.merged].flatMap((id) =>
      ['inspect', 'trace', 'graph'].map((name) => [name, { id }]),
    ),
    ['stats', {}],
    ['list_proposals', {}],
    ['observe', { text: 'The tests are quick' }],
    ['cite', { ids: [names.tabs] }],
    ['propose_memory', { text: 'I own a canoe', excerpt: 'I own a canoe' }],
    ['prune_with_confirmation', { id: names.tabs }],
  ];
  for (const [name, input] of calls)
    today[`tool ${name}`]?.push(...resultFacts((await client.callTool({ name, arguments: input })).structuredContent));
  expect(breaches(released('tool', 'resource'), today)).toEqual([]);
});

test('an addition passes, and a removal, a rename, a changed type or a new demand does not', () => {
  const input = z.object({ id: z.string().max(9), tier: z.enum(['stm', 'ltm']).default('ltm') });
  const surface = (schema, result = { hits: [{ score: 1 }] }, flag = '--scope <project>') => ({
    x: [...zodFacts(schema), ...resultFacts(result), ...commandFacts(new Command().option(flag))],
  });
  const against = (...changed) => breaches(surface(input), surface(...changed));

  const wider = input.extend({ id: z.string().max(99), page: z.object({ size: z.int() }).optional() });
  expect(against(wider, { hits: [{ score: 1, rank: 1 }] }, '-s, --scope <name>')).toEqual([]);
  expect(breaches(surface(input), {})).toEqual(['x is gone']);
  expect(against(input.extend({ version: z.int() }))).toEqual(['x now has in needs version']);
  expect(against(input.extend({ id: z.string().max(8) }))).toEqual(['x now has in.id maxLength 8']);
  expect(against(input.extend({ tier: z.enum(['stm']).default('stm') }))).toEqual([
    'x lost in.tier: "ltm"',
    'x lost in.tier defaults to "ltm"',
  ]);
  for (const hit of [{ points: 1 }, { score: '1' }])
    expect(against(input, { hits: [hit] })).toEqual(['x lost out.hits[].score: number']);
  expect(against(input, undefined, '--project <name>')).toEqual(['x lost --scope VALUE: any']);
});
