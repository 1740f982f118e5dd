import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { EngineEvent } from '#shared/api/index.ts';
import { startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { stallHalfway, startFakeHub } from '../../testing/fake-hub.ts';
import { scratchFolder, tinyQwen3 } from '../../testing/gguf.ts';
import { openHost, type KeyStore } from '../wiring/index.ts';

const QWEN_FILE = 'Qwen3-Embedding-0.6B-Q8_0.gguf';

async function setUp(env: NodeJS.ProcessEnv = {}, keys?: KeyStore) {
  const [home, hub] = [scratchFolder(), await startFakeHub()];
  const variables = { REVERIE_HOME: home, HF_ENDPOINT: hub.endpoint, REVERIE_BACKEND: 'cpu', ...env };
  const host = await openHost({ env: variables, lifetime: 'short', keys });
  onTestFinished(() => host.close());
  const client = host.client('user');
  const events: EngineEvent[] = [];
  client.subscribe((event) => events.push(event));
  return { home, hub, host, client, events, status: () => client.call('models.status', {}) };
}

async function fakeAnthropic() {
  const api = await startFakeAnthropic();
  onTestFinished(api.close);
  return api;
}

test('at first there is no model and no key', async () => {
  const { status } = await setUp();
  expect(await status()).toEqual({
    brain: { kind: 'none', model: null, problem: null },
    embedding: { model: null, dimensions: null, problem: null },
    key: { source: null },
    installing: [],
  });
});

test('a download shows progress, can be cancelled, and changes the setting only once it has worked', async () => {
  const { hub, client, events, status } = await setUp();
  hub.files.set(QWEN_FILE, readFileSync(await tinyQwen3()));
  hub.mischief.push(stallHalfway);
  const install = (model: string) => client.call('models.install', { kind: 'embedding', model });
  const cancelled = expect(install('0.6b')).rejects.toMatchObject({ code: 'cancelled' });
  await expect.poll(async () => (await status()).installing).toMatchObject([{ model: '0.6b', stage: 'downloading' }]);
  await expect(install('4b')).rejects.toMatchObject({ code: 'conflict' });
  await client.call('models.cancel', { kind: 'embedding' });
  await cancelled;
  expect(await status()).toMatchObject({ embedding: { model: null }, installing: [] });

  const [first, joined] = await Promise.all([install('0.6b'), install('0.6b')]);
  expect(joined).toBe(first);
  expect((await status()).embedding).toEqual({ model: '0.6b', dimensions: 64, problem: null });
  expect(events.some(({ type }) => type === 'models.progress')).toBe(true);
});

test('a damaged model is reported, and installing again repairs that same model', async () => {
  const { home, hub, client, status } = await setUp();
  hub.files.set(QWEN_FILE, readFileSync(await tinyQwen3()));
  await client.call('models.install', { kind: 'embedding', model: '0.6b' });
  truncateSync(join(home, 'models', QWEN_FILE), 10);
  expect((await status()).embedding.problem?.code).toBe('model-damaged');
  expect(await client.call('models.install', { kind: 'embedding' })).toMatchObject({ model: '0.6b' });
  expect((await status()).embedding.problem).toBeNull();
});

test('any GGUF file can be named, and an unknown name or a missing file is refused', async () => {
  const { home, client, status } = await setUp();
  const install = (model: string) => client.call('models.install', { kind: 'embedding', model });
  await expect(install('huge')).rejects.toThrow('Choose light, multilingual, 0.6b, 4b, 8b or a .gguf file');
  await expect(install(join(home, 'absent.gguf'))).rejects.toMatchObject({ code: 'no-model' });
  const path = await tinyQwen3();
  expect(await install(path)).toMatchObject({ model: 'tiny.gguf', dimensions: 64, backend: 'cpu' });
  expect((await status()).embedding.model).toBe(path);
});

test('a model that is named in the settings is in use from the start, and at once when they change', async () => {
  const { home, client, status } = await setUp();
  await client.call('settings.set', { embeddingModel: await tinyQwen3() });
  expect((await status()).embedding).toMatchObject({ dimensions: 64, problem: null });
  const again = await setUp({ REVERIE_HOME: home });
  expect(await again.client.call('recall.search', { cue: 'tea' })).toMatchObject({ lexicalOnly: false });
});

test('a local chat model becomes the brain, and says so when its file is damaged', async () => {
  const { client, status } = await setUp();
  const path = await tinyQwen3();
  await client.call('models.install', { kind: 'chat', model: path });
  expect((await status()).brain).toEqual({ kind: 'local', model: path, problem: null });
  writeFileSync(path, 'spoilt');
  expect((await status()).brain.problem?.code).toBe('model-damaged');
});

test('a key is checked, kept in its own file, and never given back or written elsewhere', async () => {
  const { baseUrl, apiKey } = await fakeAnthropic();
  const { home, client, events, status } = await setUp({ ANTHROPIC_BASE_URL: baseUrl });
  const saved = await client.call('models.setKey', { key: ` ${apiKey}\n` });
  await expect(client.call('models.setKey', { key: 'wrong' })).rejects.toMatchObject({ code: 'bad-key' });
  const listed = await client.call('models.list', {});

  expect(saved).toEqual({ source: 'saved', problem: null });
  expect(listed.length).toBeGreaterThan(0);
  expect(JSON.stringify([events, await status(), await client.call('settings.get', {})])).not.toContain(apiKey);
  const holders = readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(apiKey))
    .map(({ name }) => name);
  expect(holders).toEqual(['api-key']);

  expect(await client.call('models.clearKey', {})).toEqual({ source: null });
  await expect(client.call('models.checkKey', {})).rejects.toThrow(/key/);
});

test('a key that cannot be checked is kept, with the reason', async () => {
  const api = await startFakeAnthropic();
  await api.close();
  const { client } = await setUp({ ANTHROPIC_BASE_URL: api.baseUrl });
  const { source, problem } = await client.call('models.setKey', { key: api.apiKey });
  expect([source, problem?.code]).toEqual(['saved', 'connection-lost']);
});

test('a key in the environment makes Claude the brain, until none is chosen', async () => {
  const { client, status } = await setUp({ ANTHROPIC_API_KEY: 'made-up' });
  expect(await status()).toMatchObject({ brain: { kind: 'claude', problem: null }, key: { source: 'environment' } });
  await client.call('settings.set', { brain: 'none' });
  expect((await status()).brain.kind).toBe('none');
});

test('a locked keychain is reported, and does not stop Reverie from starting', async () => {
  const locked = () => Promise.reject(new Error('locked'));
  const { status } = await setUp({}, { read: locked, write: locked });
  expect((await status()).brain.problem?.message).toMatch(/cannot be read \(locked\)/);
});

test('a mistyped backend or thread count is refused, not ignored', async () => {
  await expect(setUp({ REVERIE_BACKEND: 'gpu' })).rejects.toThrow('REVERIE_BACKEND must be one of');
  await expect(setUp({ REVERIE_THREADS: '0' })).rejects.toThrow('REVERIE_THREADS must be');
});

test('only the user may touch models or the key', async () => {
  const { host } = await setUp();
  await expect(host.client('agent').call('models.clearKey', {})).rejects.toMatchObject({ code: 'forbidden' });
});
