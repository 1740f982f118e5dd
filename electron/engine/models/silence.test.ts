import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DAY, SECOND } from '#shared/time.ts';
import { createClaude, DEFAULT_MODELS } from '../../adapters/anthropic/index.ts';
import { testEngine } from '../../testing/engine.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';

const NEVER = new Promise<never>(() => undefined);

async function asking(script, info = {}) {
  const model = scriptedModel(script, info);
  const t = testEngine({ settings: { capture: 'manual' }, model, lifetime: 'short' });
  const send = async () => {
    const before = model.requests.length;
    const { threadId: id } = await t.call('chat.send', { text: 'Hello', threadId: 'new' });
    await expect.poll(() => model.requests.length).toBe(before + 1);
    return () => t.call('conversations.messages', { id });
  };
  async function pass(seconds, each = () => undefined) {
    for (let second = 0; second < seconds; second += 5) {
      each();
      t.skip(5 * SECOND);
      t.tick();
    }
    await new Promise(setImmediate);
  }
  return { t, model, send, pass, page: await send() };
}

test('a silent model is named within ten seconds, given up after a minute, and can be asked again', async () => {
  const { t, model, pass, page } = await asking(() => NEVER);
  await pass(5);
  expect((await page()).inProgress.activity).toEqual({
    words: 'Waiting for scripted to answer',
    stalled: true,
    givesUpInMs: 55 * SECOND,
  });
  await pass(55);
  const { thread } = await page();
  expect(thread).toMatchObject({
    state: 'failed',
    failure: { message: expect.stringContaining('nothing for a minute') },
  });

  model.script = () => 'Here.';
  await t.call('chat.retry', { threadId: thread.id });
  await t.idle();
  expect((await page()).messages.at(-1).text).toBe('Here.');
});

test('a local model has longer to read, and to work through its queue, but a minute once it has begun', async () => {
  const writers = [];
  const { pass, page, send } = await asking((_, onText) => (writers.push(onText), NEVER), { local: true });
  const behind = await send();
  await pass(100);
  expect((await page()).inProgress.activity.words).toMatch(/to read/);
  await pass(200, () => writers[0]('la'));
  await pass(60);
  expect((await page()).messages.at(-1)).toMatchObject({ text: 'la'.repeat(40), answer: { ending: 'interrupted' } });
  expect((await behind()).thread.state).toBe('running');
  await pass(600);
  expect((await behind()).thread.state).toBe('failed');
});

test('a clock that jumps is not silence', async () => {
  const { t, pass, page } = await asking(() => NEVER);
  for (const days of [365, -365]) {
    t.skip(days * DAY);
    await pass(1);
  }
  expect((await page()).thread.state).toBe('running');
});

test.each([
  ['thinking', true],
  ['server_tool_use', true],
  ['text', false],
])('over the Messages API, pings in a %s block are a sign of work: %s', async (type, counts) => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const onWork = vi.fn();
  const claude = createClaude({
    apiKey: null,
    baseUrl: `http://127.0.0.1:${server.address().port}`,
    models: DEFAULT_MODELS,
    contextTokens: 8000,
  });
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hi' }] }];
  const call = claude.generate({ role: 'chat', purpose: 'chat', system: '', messages, maxTokens: 10 }, { onWork });
  const [, response] = await once(server, 'request');
  const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;

  response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' });
  response.write(event({ type: 'content_block_start', index: 0, content_block: { type } }));
  await expect.poll(() => onWork.mock.calls.length).toBe(1);
  response.end(event({ type: 'ping' }));

  await expect(call).rejects.toMatchObject({ code: 'connection-lost' });
  expect(onWork.mock.calls.length > 1).toBe(counts);
});
