import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, onTestFinished, test } from 'vitest';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { fileOf, jsonLines } from '../../testing/import-files.ts';
import { BUILT } from '../../testing/program.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { checkIndexes, sqlOn } from '../../testing/sql.ts';
import { LATE_COFFEES, openAt, settle } from './engine.ts';

const SERVER = [join(BUILT, 'cli.js'), 'mcp'];
const EACH = 200;
const items = (writer: string) => Array.from({ length: EACH }, (_, n) => `Item ${n} from ${writer}`);

async function writeThroughMcp(env: Record<string, string>, writer: string) {
  const client = new Client({ name: writer, version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: SERVER, env }));
  onTestFinished(() => client.close());
  for (const text of items(writer))
    expect((await client.callTool({ name: 'observe', arguments: { text } })).isError).toBeFalsy();
}

test('the app, the command line and two MCP servers each write 200 items during a dream, and none is lost', async () => {
  const user = scratchUser();
  // It has no socket, so each of the others opens the store for itself.
  const app = openAt(user.env.REVERIE_HOME);
  onTestFinished(() => app.close());
  app.ctx.settings.set({ capture: 'manual' });
  LATE_COFFEES.forEach((said, n) => pastConversation(app.ctx, [said], { createdAt: Date.now() - (n + 1) * DAY }));
  const [dreaming, written] = [Promise.withResolvers(), Promise.withResolvers()];
  const model = scriptedModel(async (request) => {
    if (request.role !== 'dream') return consolidationReply(request);
    dreaming.resolve(null);
    await written.promise;
    return dreamReply(request, /coffee/, 'Nothing.');
  });
  app.ctx.models.languageModel = () => model;
  const heartbeat = setInterval(() => app.tick(), 1000);
  onTestFinished(() => clearInterval(heartbeat));
  const dream = app.call('dream.run', {});
  expect(await Promise.race([dreaming.promise, dream]), 'The dream ended without asking the model').toBeNull();

  const history = fileOf(
    'history.jsonl',
    jsonLines(...items('the command line').map((content) => ({ role: 'user', content }))),
  );
  const others = Promise.all([
    user.reverie(['import', history]),
    writeThroughMcp(user.env, 'one'),
    writeThroughMcp(user.env, 'another'),
  ]);
  const count = () => sqlOn(app.ctx).number(`SELECT count(*) FROM memory_block WHERE text LIKE 'Item %'`);
  await expect.poll(count).toBeGreaterThan(0);
  for (const text of items('the app')) {
    await app.call('memory.remember', { text });
    await new Promise(setImmediate);
  }
  expect((await others)[0]).toMatchObject({ code: 0 });
  written.resolve(null);

  expect(await dream).toMatchObject({ state: 'done' });
  await settle(app);
  expect(count()).toBe(4 * EACH);
  expect(checkIndexes(app.ctx)).toEqual([]);
  expect(sqlOn(app.ctx).all('SELECT job, failure FROM thread WHERE failure IS NOT NULL')).toEqual([]);
});

test('MCP servers that start together on a new folder all come up, and all leave when their input ends', async () => {
  const { env } = scratchUser();
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'trial', version: '1' } };
  const exits = Array.from({ length: 4 }, async () => {
    const server = spawn(process.execPath, SERVER, { env });
    onTestFinished(() => void server.kill('SIGKILL'));
    const request = async (id, method, params) => {
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
      return JSON.parse(String(await once(server.stdout, 'data'))).result;
    };
    await request(1, 'initialize', hello);
    expect((await request(2, 'tools/call', { name: 'stats', arguments: {} })).isError).toBeFalsy();
    server.stdin.end();
    return once(server, 'exit');
  });
  expect(await Promise.all(exits)).toEqual(exits.map(() => [0, null]));
});
