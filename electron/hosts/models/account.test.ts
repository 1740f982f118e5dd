import { expect, onTestFinished, test } from 'vitest';
import { Settings } from '#shared/settings.ts';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import { startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { Account } from './account.ts';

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
  const account = new Account({ read: () => prompt.promise, write: () => Promise.resolve() }, {}, () => settings);
  return { fake, settings, account, answerPrompt: prompt.resolve };
}

test('a key that spans workspaces is kept, is explained, and works once a workspace is named', async () => {
  const { fake, settings, account } = await setUp({ workspaceId: 'wrkspc_01' });
  expect((await account.saveKey(fake.apiKey))?.message).toContain('reverie config set workspaceId');
  settings.workspaceId = 'wrkspc_01';
  expect(await account.listModels()).not.toEqual([]);
  expect((await account.claude().generate(HELLO)).stop).toBe('end');
});

test('an open keychain prompt holds up only a call to the model, which can be cancelled', async () => {
  const { fake, account, answerPrompt } = await setUp();
  expect([await account.refresh(), account.keyStatus()]).toEqual([null, { source: 'saved' }]);

  const stop = new AbortController();
  const cancelled = account.claude().generate(HELLO, { signal: stop.signal });
  const waiting = account.claude().generate(HELLO);
  stop.abort();
  await expect(cancelled).rejects.toMatchObject({ code: 'cancelled' });
  answerPrompt(fake.apiKey);
  expect([(await waiting).stop, fake.refusals]).toEqual(['end', []]);
});

test('a key that is unlocked late does not replace one saved meanwhile', async () => {
  const { fake, account, answerPrompt } = await setUp();
  const refreshed = account.refresh();
  await account.saveKey(fake.apiKey);
  answerPrompt('an-old-key');
  await refreshed;
  expect(await account.listModels()).not.toEqual([]);
});

test('what a local server has said of its window is kept from call to call', async () => {
  const { account } = await setUp({ local: true, contextTokens: 32_768 });
  await account.claude().generate(HELLO);
  expect(account.claude().describe('chat').contextTokens).toBe(32_768);
});
