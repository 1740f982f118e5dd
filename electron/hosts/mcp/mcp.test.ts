import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, onTestFinished, test } from 'vitest';
import { testEngine } from '../../testing/engine.ts';
import { BUILT } from '../../testing/program.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { listenSocket } from '../socket/listen.ts';

const SERVER = [join(BUILT, 'cli.js'), 'mcp'];

async function connect(t, negotiation, onElicit?) {
  const client = new Client(
    { name: 'trial', version: '1' },
    { ...negotiation, capabilities: onElicit ? { elicitation: { form: {} } } : {} },
  );
  if (onElicit) client.setRequestHandler('elicitation/create', onElicit);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: SERVER, env: scratchUser(t.home).env }),
  );
  onTestFinished(() => client.close());
  return {
    client,
    tool: async (name, input = {}) => (await client.callTool({ name, arguments: input })).structuredContent,
  };
}

describe.each([
  ['2025', {}],
  ['2026', { versionNegotiation: { mode: 'auto' } }],
])('a client of the %s revision', (year, negotiation) => {
  test('reads, notes and proposes, and can approve nothing', async () => {
    const t = testEngine({ now: Date.now() });
    const bees = await t.call('memory.remember', { text: 'Keeps bees.', level: 'core' });
    const { client, tool } = await connect(t, negotiation);

    expect(client.getNegotiatedProtocolVersion()).toMatch(year);
    expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
      'cite',
      'graph',
      'inspect',
      'list_proposals',
      'observe',
      'page',
      'propose_memory',
      'prune_with_confirmation',
      'recall',
      'stats',
      'trace',
    ]);
    expect((await client.readResource({ uri: 'reverie://core' })).contents[0].text).toContain('Keeps bees.');
    expect((await tool('recall', { cue: 'bees' })).hits).toMatchObject([{ id: bees.id }]);
    await tool('cite', { ids: [bees.id] });
    expect((await tool('inspect', { id: bees.id })).block).toMatchObject({ text: 'Keeps bees.', citations: 1 });
    expect((await tool('graph', { id: bees.id })).nodes).toHaveLength(1);
    await tool('observe', { text: 'The build is slow today.', scope: '', type: null });
    expect((await tool('recall', { cue: 'build', scope: null, level: '', asOf: '', k: null })).hits).toHaveLength(1);
    const { id } = await tool('propose_memory', {
      text: 'Deploys on Fridays.',
      excerpt: 'user: we always ship on Fridays',
      scope: 'oven',
    });

    expect((await tool('list_proposals')).proposals).toMatchObject([{ id, origin: 'mcp' }]);
    expect((await tool('stats')).tiers.ltm).toBe(1);
    await expect(t.client('client').call('proposals.approve', { id })).rejects.toMatchObject({ code: 'forbidden' });
    const { blockIds } = await t.call('proposals.approve', { id });
    expect(JSON.stringify(await tool('trace', { id: blockIds[0] }))).toMatch(
      /"speaker":"trial".*we always ship on Fridays/,
    );
    expect(await tool('page', { name: 'oven', scope: '' })).toMatchObject({
      kind: 'project',
      lines: [{ id: blockIds[0] }],
      loops: [],
    });
    expect(await client.callTool({ name: 'inspect', arguments: { id: 'nothing' } })).toMatchObject({ isError: true });

    await t.call('clients.grant', { client: 'trial', grant: 'project' });
    expect((await client.readResource({ uri: 'reverie://core' })).contents[0].text).toBe('Core memory is empty.');
    expect((await tool('recall', { cue: 'Fridays', scope: 'oven' })).hits).toEqual([]);
    expect(await t.call('clients.whoHad', { id: bees.id })).toMatchObject([{ client: 'trial' }]);
  });

  test("prunes only on the user's confirmation, and queues a proposal where it cannot ask", async () => {
    const t = testEngine({ now: Date.now() });
    const { id } = await t.call('memory.remember', { text: 'Likes olives.' });
    const status = async () => (await t.call('memory.inspect', { id })).block.status;

    const mute = await connect(t, negotiation);
    expect(await mute.tool('prune_with_confirmation', { id })).toMatchObject({
      pruned: false,
      proposal: { outcome: 'proposed' },
    });
    const answers = [
      { action: 'decline' },
      { action: 'accept', content: { ok: false } },
      { action: 'accept', content: { ok: true } },
    ];
    const { tool } = await connect(
      t,
      negotiation,
      ({ params }) => (expect(params.message).toContain('Likes olives.'), answers.shift()),
    );
    const outcomes = [];
    while (answers.length > 0) outcomes.push([(await tool('prune_with_confirmation', { id })).pruned, await status()]);

    expect(outcomes).toEqual([
      [false, 'active'],
      [false, 'active'],
      [true, 'pruned'],
    ]);
  });
});

test('it uses the app while that runs, and goes on alone when it has closed', async () => {
  const t = testEngine({ now: Date.now() });
  const served = [];
  const dispatch = (caller, name, ...rest) => (
    served.push(`${caller.client} ${name}`),
    t.dispatch(caller, name, ...rest)
  );
  const socket = await listenSocket({ ...t, dispatch }, t.ctx.dataFolder.storeFile);
  const { tool } = await connect(t, {});

  await tool('observe', { text: 'First note.' });
  await socket.close();
  await tool('observe', { text: 'Second note.' });

  expect(served).toEqual(['trial memory.observe', 'trial clients.wake']);
  expect((await t.call('memory.stats', {})).levels.knowledge).toBe(2);
});

test.each(['its input ends', 'it is told to stop'])('it exits when %s, with its own engine open', async (how) => {
  const server = spawn(process.execPath, SERVER, { env: scratchUser().env });
  const request = async (message) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
    return JSON.parse(String(await once(server.stdout, 'data')));
  };
  await request({
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'trial', version: '1' } },
  });
  expect(
    (await request({ id: 2, method: 'tools/call', params: { name: 'stats', arguments: {} } })).result.structuredContent
      .blocks,
  ).toBe(0);

  if (how === 'its input ends') server.stdin.end();
  else server.kill('SIGTERM');

  expect(await once(server, 'exit')).toEqual([0, null]);
});
