import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive } from '../../adapters/system/index.ts';
import { testEngine } from '../../testing/engine.ts';
import { lastTurnOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { SERVER_SCRIPTS } from '../../testing/tool-servers.ts';

const TOKEN = 'sunflower';
const node = (...args) => ({ command: process.execPath, args });

/** `use` has the model call a tool, and gives the result as the model got it. */
function withModel() {
  const model = scriptedModel(() => 'Done.', { images: true });
  const t = testEngine({ model, settings: { capture: 'manual' } });
  async function use(name, tool, input = {}) {
    await t.call('tools.permit', { name, tool, permission: 'always' });
    model.script = ({ messages }) => (messages.length === 1 ? [toolCall(`mcp__${name}__${tool}`, input)] : 'Done.');
    await t.call('chat.ask', { text: 'Go', threadId: 'new' });
    return lastTurnOf(model.requests.at(-1));
  }
  return { t, model, use };
}

test('the filesystem and everything servers work from pasted JSON, and their secrets reach nobody', async () => {
  const { t, model, use } = withModel();
  const notes = join(t.home, 'notes');
  mkdirSync(notes);
  const mcpServers = {
    files: node(SERVER_SCRIPTS.filesystem, notes),
    all: { ...node(SERVER_SCRIPTS.everything), env: { TOKEN } },
  };
  const added = await t.call('tools.paste', { text: JSON.stringify({ mcpServers }) });
  expect(added).toMatchObject([{ problem: null }, { problem: null, secrets: ['TOKEN'] }]);

  await use('files', 'write_file', { path: join(notes, 'list.txt'), content: 'Oats' });
  expect(readFileSync(join(notes, 'list.txt'), 'utf8')).toBe('Oats');
  expect(await use('files', 'read_text_file', { path: join(notes, 'none.txt') })).toMatch(/ENOENT/);
  expect(await use('all', 'get-sum', { a: 2, b: 3 })).toMatch(/is 5/);
  expect(model.requests.at(-1).tools.find(({ name }) => name === 'mcp__all__get-sum').jsonSchema).toMatchObject({
    required: ['a', 'b'],
  });
  expect(await use('all', 'get-tiny-image')).toMatch(/Saved for the user as result-\w+-1\.png/);
  expect(model.requests.at(-1).messages.at(-1).content.at(-1)).toMatchObject({ type: 'image', mediaType: 'image/png' });
  expect(await use('all', 'get-env')).toContain('"TOKEN": "[masked]"');

  const [backup, exported] = [join(t.home, 'copy.db'), join(t.home, 'copy.jsonl')];
  await t.call('upkeep.backup', { file: backup });
  await t.call('upkeep.export', { file: exported });
  const copies = [backup, exported, join(t.home, 'config.json')].map((file) => readFileSync(file, 'latin1'));
  expect([...copies, JSON.stringify(await t.call('tools.list', {}))].filter((text) => text.includes(TOKEN))).toEqual(
    [],
  );
  await expect(t.dispatch('client', 'tools.list', {})).rejects.toThrow(/Only the user/);
  if (process.platform !== 'win32') expect(statSync(join(t.home, 'tool-servers.json')).mode & 0o077).toBe(0);
});

test('a server that crashes or floods fails its own call and is started again, and a changed tool asks again', async () => {
  const { t, use } = withModel();
  await t.call('tools.add', { name: 'odd', server: { ...node(SERVER_SCRIPTS.unruly), env: { TOKEN } } });
  expect(await use('odd', 'crash')).toMatch(/It exited, saying: Cannot sign in with \[masked\].*may or may not/);
  expect(await use('odd', 'flood')).toMatch(/more than 10 MB/);
  await use('odd', 'change');
  await expect
    .poll(async () => new Set((await t.call('tools.list', {}))[0].tools.map(({ permission }) => permission)))
    .toEqual(new Set(['ask']));
});

test('a server that never answers, and never stops talking, is given up on and killed', async () => {
  const { t, use } = withModel();
  await t.call('tools.add', { name: 'odd', server: { ...node(SERVER_SCRIPTS.unruly), timeoutSeconds: 1 } });
  const pid = Number(/\d+/.exec(await use('odd', 'pid'))[0]);
  expect(await use('odd', 'babble')).toMatch(/no answer in 1 s/);
  await t.close();
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test.each(['mcp', 'sse'])('a server at /%s gets its headers, and a refusal says what to do', async (path) => {
  let stream;
  const web = createServer((request, response) => {
    if (request.headers.authorization !== `Bearer ${TOKEN}`) return response.writeHead(401).end();
    if (request.url === '/sse') {
      stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      return stream.write('event: endpoint\ndata: /messages\n\n');
    }
    if (request.method !== 'POST') return response.writeHead(405).end();
    return void json(request).then(({ id, method, params }) => {
      const result = {
        initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'web', version: '1' } },
        'tools/list': { tools: [{ name: 'who', inputSchema: { type: 'object' } }] },
        'tools/call': { content: [{ type: 'text', text: `You hold ${TOKEN}` }] },
      }[method];
      const reply = result && JSON.stringify({ jsonrpc: '2.0', id, result });
      if (stream && params?.arguments?.hangUp) stream.end();
      else if (stream && reply) stream.write(`data: ${reply}\n\n`);
      if (stream || !reply) response.writeHead(202).end();
      else response.writeHead(200, { 'content-type': 'application/json' }).end(reply);
    });
  });
  await new Promise((resolve) => web.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void web.close());
  const url = `http://127.0.0.1:${web.address().port}/${path}`;
  const { t, use } = withModel();

  expect(await t.call('tools.add', { name: 'web', server: { url } })).toMatchObject([
    { problem: expect.stringContaining('Authorization header') },
  ]);
  const server = { url, headers: { Authorization: `Bearer ${TOKEN}` } };
  await expect(t.call('tools.add', { name: 'web', server })).rejects.toThrow(/already have "web"/);
  await t.call('tools.add', { name: 'web', server, replace: true });
  expect(await use('web', 'who')).toContain('You hold [masked]');
  if (path !== 'sse') return;
  expect(await use('web', 'who', { hangUp: true })).toContain('may or may not');
  expect(await use('web', 'who')).toContain('You hold');
});

test.each([
  ['\uFEFF{\r\n "mcpServers": { // mine\r\n "a": {"command": "x", "env": {"PORT": 80}, "disabled": true,},}}', 'x'],
  ['"a": {"command": "x", "args": ["--api-key", "sunflower"], "disabled": true},', 'x --api-key [masked]'],
  ['// Mine\n"a": {"command": "x", "args": ["-e", "DB_PASS=sunflower"], "enabled": false}', 'x -e DB_PASS=[masked]'],
  [
    '```json\n{"servers": {"a": {"url": "https://a.test/mcp?key=sunflower", "disabled": true}}}\n```',
    'https://a.test/mcp?key=[masked]',
  ],
])('JSON is read as people paste it: %j', async (text, target) => {
  expect(await testEngine().call('tools.paste', { text })).toMatchObject([{ name: 'a', target, enabled: false }]);
});

test('what cannot be added says why and adds nothing, and a damaged list does not stop chat', async () => {
  const { t } = withModel();
  const refusals = {
    '{"mcpServers": {\n"a": {"env": {"KEY": sunflower}}}}': /^That is not JSON: invalid symbol on line 2\./,
    '{"mcpServers": {"a": {"command": "x"}, "b": {}}}': /In "b": It needs either/,
    '{"a": {"url": "ftp://a.test"}}': /must begin with https/,
    '{"a": {"command": "x", "env": {"KEY": "${input:api-key}"}}}': /Only VS Code asks for \$\{input:api-key\}/,
    '{"a": {"command": "x", "envFile": ".env"}}': /"envFile" is not read/,
    '{"command": "x"}': /has no name/,
    '{}': /no server in that/,
  };
  for (const [text, why] of Object.entries(refusals))
    await expect(t.call('tools.paste', { text })).rejects.toThrow(why);
  expect(await t.call('tools.list', {})).toEqual([]);

  const text = JSON.stringify({
    a: { command: 'no-such-program' },
    b: { command: 'x', args: ['${REVERIE_UNSET}'] },
    c: { command: 'no-such-program -y files' },
  });
  expect((await t.call('tools.paste', { text })).map(({ problem }) => problem)).toEqual([
    expect.stringContaining('There is no program "no-such-program"'),
    expect.stringContaining('REVERIE_UNSET, which is not set'),
    expect.stringContaining('Put the rest under "args"'),
  ]);

  writeFileSync(join(t.home, 'tool-servers.json'), '{');
  await expect(t.call('tools.list', {})).rejects.toThrow(/Mend it/);
  expect((await t.call('chat.ask', { text: 'Hello', threadId: 'new' })).answer).toBe('Done.');
});
