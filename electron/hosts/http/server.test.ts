import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { LIMITS } from '#shared/limits.ts';
import { asClient, ROUTES } from '#shared/protocol.ts';
import { openLink } from '../../../renderer/app/transport/link.ts';
import { scratchEnv } from '../../testing/probed-engine.ts';
import { startServing } from './index.ts';
import { openUploads } from './uploads.ts';

const env = scratchEnv();
let serving = await startServing(env, { port: 0, sample: false });
afterAll(() => serving.close());

const { origin, port, searchParams } = new URL(serving.url);
const token = searchParams.get('token') ?? '';
const bearer = { authorization: `Bearer ${token}` };
const socketUrl = new URL(`${ROUTES.socket}?token=${token}`, origin);
const uploadsFolder = join(env.REVERIE_HOME, 'uploads');

/** Unlike `fetch`, this sends the path and the headers exactly as given. */
async function ask(path: string, headers: Record<string, string> = {}, method = 'GET', body?: string) {
  const sent = request(origin, { path, headers, method, agent: false }).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

function openTab() {
  const link = openLink(() => Promise.resolve(socketUrl));
  onTestFinished(link.close);
  return { ...link, client: asClient(link) };
}

test('it binds to loopback, and serves the page under a strict policy at the address of every view', async () => {
  expect(serving.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w{64}$/);
  const page = await ask(`/memory/ltm_fact_001?token=${token}`);
  expect(page).toMatchObject({ status: 200, body: '<title>Reverie</title>' });
  expect(page.headers['content-security-policy']).toMatch(/default-src 'none'; script-src 'self';/);
});

test.each(['/', '/assets/app.js', ROUTES.sample, ROUTES.upload])('%s needs the token', async (path) => {
  expect((await ask(path)).status).toBe(401);
  expect((await ask(`${path}?token=${'0'.repeat(64)}`)).status).toBe(401);
});

test('the cookie opens the files but not the API, and does not hold the token', async () => {
  const [cookie = ''] = (await ask(`/?token=${token}`)).headers['set-cookie']?.[0]?.split(';') ?? [];
  expect(cookie).not.toContain(token);
  expect((await ask('/assets/app.js', { cookie })).status).toBe(200);
  expect((await ask(ROUTES.sample, { cookie })).status).toBe(401);
});

test('another host name or origin is refused even with the token, but a tunnel is not', async () => {
  expect((await ask('/', { ...bearer, host: `reverie.example:${port}` })).status).toBe(403);
  expect((await ask('/', { ...bearer, origin: 'https://site.example' })).status).toBe(403);
  expect((await ask('/', { ...bearer, origin: 'http://127.0.0.1:1' })).status).toBe(403);
  expect((await ask('/', { ...bearer, host: 'localhost:9', origin: 'http://localhost:9' })).status).toBe(200);
});

test('the WebSocket makes the same checks', async () => {
  await expect(once(new WebSocket(new URL(ROUTES.socket, origin)), 'open')).rejects.toThrow('401');
  await expect(once(new WebSocket(socketUrl, { origin: 'https://site.example' }), 'open')).rejects.toThrow('403');
});

test.each([
  ['no request', '{"type":"call"}'],
  ['too much', JSON.stringify({ type: 'cancel', id: 1, padding: 'x'.repeat(LIMITS.requestBytes) })],
])('a page that sends %s is dropped, and the server goes on', async (_what, message) => {
  const socket = new WebSocket(socketUrl);
  await once(socket, 'open');
  socket.send(message);
  await once(socket, 'close');
  expect((await ask('/', bearer)).status).toBe(200);
});

test('no path leads out of the renderer’s folder', async () => {
  writeFileSync(join(dirname(env.REVERIE_RENDERER), 'beside.txt'), 'private');
  for (const path of ['/../beside.txt', '/assets/../../beside.txt', '/assets/..%2f..%2fbeside.txt', '/assets/%00']) {
    expect((await ask(path, bearer)).status).toBe(404);
  }
});

test('an upload is kept in private under its own name, wherever the name points', async () => {
  const { body } = await ask(`${ROUTES.upload}?name=${encodeURIComponent('../my é.jsonl')}`, bearer, 'POST', 'one\n');
  const file = String(JSON.parse(body));
  expect([dirname(dirname(file)), basename(file)]).toEqual([uploadsFolder, '.._my é.jsonl']);
  expect(readFileSync(file, 'utf8')).toBe('one\n');
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('an upload does not take a name that Windows keeps for a device', async () => {
  const { body } = await ask(`${ROUTES.upload}?name=aux.md`, bearer, 'POST', 'one\n');
  expect(basename(String(JSON.parse(body)))).toBe('aux_.md');
});

test('an upload that is broken off leaves nothing behind', async () => {
  const before = readdirSync(uploadsFolder);
  const upload = request(new URL(`${ROUTES.upload}?name=a`, origin), { method: 'POST', headers: bearer });
  upload.write('half');
  await expect.poll(() => readdirSync(uploadsFolder)).toHaveLength(before.length + 1);
  await once(upload.destroy(), 'error');
  await expect.poll(() => readdirSync(uploadsFolder)).toEqual(before);
});

test('an old upload that a killed server left is removed, unless an import has yet to finish with it', async () => {
  const [left, needed] = ['upload-old', 'upload-needed'].map((name) => join(env.REVERIE_HOME, 'left', name));
  for (const upload of [left, needed]) {
    mkdirSync(upload, { recursive: true });
    utimesSync(upload, 0, 0);
  }
  await openUploads(dirname(left), () => Promise.resolve([join(needed, 'a.json')])).close();
  expect([left, needed].map(existsSync)).toEqual([false, true]);
});

test('the sample has a store of its own, and the user’s is there again afterwards', async () => {
  await openTab().client.call('memory.remember', { text: 'I keep bees.', scope: 'apiary' });
  const scopes = () => openTab().client.call('memory.scopes', {});

  expect((await ask(ROUTES.sample, bearer, 'PUT')).body).toBe('true');
  expect(await scopes()).not.toContain('apiary');
  expect((await ask(ROUTES.sample, bearer, 'DELETE')).body).toBe('false');
  expect(await scopes()).toEqual(['apiary']);
});

test('a port that is taken is named', async () => {
  const second = startServing(scratchEnv(), { port: Number(port), sample: false });
  await expect(second).rejects.toThrow(`Port ${port} is in use`);
});

test('closing removes the uploads, and a tab finds its way back when the server starts again', async () => {
  const tab = openTab();
  const [states, heard] = [vi.fn(), vi.fn()];
  tab.onConnection(states);
  await tab.client.call('settings.get', {});
  await ask(`${ROUTES.upload}?name=a`, bearer, 'POST', 'one');

  await serving.close();
  expect(readdirSync(uploadsFolder)).toEqual([]);
  await expect(tab.client.call('settings.get', {})).rejects.toMatchObject({ code: 'unavailable' });

  tab.subscribe(heard);
  serving = await startServing(env, { port: Number(port), sample: false });
  await expect.poll(() => states.mock.calls).toEqual([[false], [true]]);
  expect(heard).toHaveBeenCalledWith({ type: 'changed' });
  expect(await tab.client.call('proposals.count', {})).toEqual({ pending: 0 });
});

test('an upload whose import was cut short by closing is there for it at the next start', async () => {
  const lines = Array.from({ length: 6000 }, (_, n) => JSON.stringify({ role: 'user', content: `Line ${n}` }));
  const file = JSON.parse((await ask(`${ROUTES.upload}?name=a.jsonl`, bearer, 'POST', lines.join('\n'))).body);
  const { client } = openTab();
  const imports = async () => (await client.call('imports.list', {})).imports;
  const cutShort = expect(client.call('imports.run', { paths: [file] })).rejects.toThrow();
  expect(await imports()).toMatchObject([{ state: 'running' }]);
  await serving.close();
  await cutShort;

  serving = await startServing(env, { port: Number(port), sample: false });
  await expect.poll(imports, { timeout: 30_000 }).toMatchObject([{ state: 'done', messages: 6000 }]);
}, 60_000);
