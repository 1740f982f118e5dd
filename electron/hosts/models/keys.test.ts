import { expect, onTestFinished, test } from 'vitest';
import { Settings } from '#shared/settings.ts';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import { startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import { Registry } from './registry.ts';
import { unlessRefused } from './saved-key.ts';

const HELLO: ModelRequest = {
  role: 'chat',
  purpose: 'chat',
  system: '',
  maxTokens: 10,
  messages: [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }],
};

async function setUp(options = {}) {
  const fake = await startFakeAnthropic(options);
  onTestFinished(fake.close);
  const settings = Settings.parse({ baseUrl: fake.baseUrl });
  const prompt = Promise.withResolvers<string | null>();
  const registry = new Registry({
    env: {},
    keys: { read: () => prompt.promise, write: () => Promise.resolve() },
    modelsFolder: scratchFolder(),
    settings: () => settings,
    openLocal: () => expect.unreachable(),
    onChange: () => undefined,
  });
  return {
    fake,
    settings,
    registry,
    model: () => registry.model(`claude/${settings.chatModel}`),
    answerPrompt: prompt.resolve,
  };
}

test('a key that spans workspaces is kept, is explained, and works once a workspace is named', async () => {
  const { fake, settings, registry, model } = await setUp({ workspaceId: 'wrkspc_01' });
  expect((await unlessRefused(registry.claude().list(fake.apiKey)))?.message).toContain(
    'reverie config set workspaceId',
  );
  await registry.claude().key.write(fake.apiKey);
  settings.workspaceId = 'wrkspc_01';
  expect((await registry.claude().list()).models).not.toEqual([]);
  expect((await model().generate(HELLO)).stop).toBe('end');
});

test('an open keychain prompt holds up only a call to the model, which can be cancelled', async () => {
  const { fake, registry, model, answerPrompt } = await setUp();
  expect([await registry.refreshKeys(), registry.claude().key.source()]).toEqual([null, 'saved']);

  const stop = new AbortController();
  const cancelled = model().generate(HELLO, { signal: stop.signal });
  const waiting = model().generate(HELLO);
  stop.abort();
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
  answerPrompt(fake.apiKey);
  expect([(await waiting).stop, fake.refusals]).toEqual(['end', []]);
});

test('a key that is unlocked late does not replace one saved meanwhile', async () => {
  const { fake, registry, answerPrompt } = await setUp();
  const refreshed = registry.refreshKeys();
  await registry.claude().key.write(fake.apiKey);
  answerPrompt('an-old-key');
  await refreshed;
  expect((await registry.claude().list()).models).not.toEqual([]);
});

test('what a local server has said of its window is kept from call to call', async () => {
  const { model, answerPrompt } = await setUp({ local: true, contextTokens: 32_768 });
  answerPrompt(null);
  await model().generate(HELLO);
  expect(model().describe('chat').contextTokens).toBe(32_768);
});
