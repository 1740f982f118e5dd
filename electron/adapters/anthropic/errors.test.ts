import { once } from 'node:events';
import { createServer } from 'node:http';
import { inspect } from 'node:util';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import type { GenerateOptions } from '../../engine/ports/language-model.ts';
import { type FakeAnthropic, type FakeReply, reply, startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import type { Connection } from './connection.ts';
import { createClaude, DEFAULT_MODELS, listClaudeModels } from './index.ts';

const WORDS = reply.text('Half of a reply.');

let fake: FakeAnthropic;

beforeEach(async () => {
  fake = await startFakeAnthropic({ contextTokens: 1000 });
});

afterEach(() => fake.close());

function ask({ text = 'Hello', ...changes }: Partial<Connection> & GenerateOptions & { text?: string } = {}) {
  return createClaude({ ...fake, models: DEFAULT_MODELS, ...changes }).generate(
    {
      role: 'chat',
      purpose: 'chat',
      system: '',
      maxTokens: 10,
      messages: [{ role: 'user', content: [{ type: 'text', text }] }],
    },
    changes,
  );
}

test.each<[string, FakeReply, string]>([
  ['a low balance', reply.noCredit(), 'no-credit'],
  ['a billing error', reply.httpError(402), 'no-credit'],
  ['a spending limit', reply.httpError(429, { code: 'enforced_spend_limit_reached', retryable: true }), 'no-credit'],
  ['a rate limit', reply.httpError(429, { retryable: true }), 'rate-limited'],
  ['an overload', reply.httpError(529), 'overloaded'],
  ['an overload inside the stream', reply.streamError(WORDS), 'overloaded'],
  ['a failure of the server', reply.httpError(500), 'unavailable'],
  ['a dropped socket', reply.dropped(WORDS), 'connection-lost'],
  ['a stream that ends early', reply.endedEarly(WORDS), 'connection-lost'],
  ['an unknown model', reply.httpError(404), 'no-model'],
  ['a lack of permission', reply.httpError(403), 'request-refused'],
  ['a complaint of thinking where there is none', reply.httpError(400, { message: 'bad thinking' }), 'request-refused'],
  ['too large a body', reply.httpError(413), 'prompt-too-long'],
  [
    "llama-server's overflow",
    reply.httpError(400, { message: 'request (3025 tokens) exceeds the available context size (512 tokens)' }),
    'prompt-too-long',
  ],
])('%s is reported after one request', async (_name, scripted, code) => {
  fake.respond(() => scripted);
  const failure = ask();
  await expect(failure).rejects.toBeInstanceOf(ReverieError);
  await expect(failure).rejects.toMatchObject({ code });
  expect(fake.requests).toHaveLength(1);
});

test('a prompt over the window is too long', async () => {
  await expect(ask({ text: 'word '.repeat(1000) })).rejects.toMatchObject({ code: 'prompt-too-long' });
});

test.each([429, 529] as const)('a %i that asks for an hour says so, and is not waited for', async (status) => {
  fake.respond(() => reply.httpError(status, { retryAfterSeconds: 3600, retryable: true }));
  await expect(ask()).rejects.toMatchObject({ retryAfterMs: 3_600_000 });
});

test('a passing overload is retried, and a lasting one is tried three times', async () => {
  const overload = reply.httpError(529, { retryAfterSeconds: 0.001, retryable: true });
  fake.enqueue(overload, WORDS);
  fake.respond(() => overload);
  expect((await ask()).stop).toBe('end');
  await expect(ask()).rejects.toMatchObject({ code: 'overloaded' });
  expect(fake.requests).toHaveLength(2 + 3);
});

test.each([
  [null, 'no-key'],
  [' ', 'no-key'],
  ['wrong', 'bad-key'],
  ['two\nlines', 'bad-key'],
])('the key %j gives %s, in a call and in the check of a key', async (apiKey, code) => {
  await expect(ask({ apiKey })).rejects.toMatchObject({ code });
  await expect(listClaudeModels({ ...fake, apiKey })).rejects.toMatchObject({ code });
});

test('a good key, even with a newline after it, lists the default models', async () => {
  const { models } = await listClaudeModels({ ...fake, apiKey: `${fake.apiKey}\n` });
  expect(models.map((model) => model.id)).toEqual(expect.arrayContaining(Object.values(DEFAULT_MODELS)));
});

test('a key that the server repeats is nowhere in the error', async () => {
  fake.enqueue(reply.httpError(403, { message: `${fake.apiKey} may not do that` }));
  const shown = inspect(await ask().catch((error: unknown) => error), { depth: null });
  expect(shown).toContain('[key] may not do that');
  expect(shown).not.toContain(fake.apiKey);
});

test('an address without its scheme is a mistake in the settings', async () => {
  await expect(ask({ baseUrl: new URL(fake.baseUrl).host })).rejects.toMatchObject({ code: 'bad-config' });
});

test('a server that hangs up without a word is named', async () => {
  const server = createServer((request) => request.socket.destroy());
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${String(z.object({ port: z.number() }).parse(server.address()).port)}`;
  const failure = listClaudeModels({ apiKey: null, baseUrl: `http://${host}` });
  await expect(failure).rejects.toMatchObject({ code: 'connection-lost' });
  await expect(failure).rejects.toThrow(host);
});

test('stopping a reply cancels it and hangs up', async () => {
  fake.enqueue(reply.held(WORDS));
  const stop = new AbortController();
  const onText = () => {
    stop.abort();
  };
  await expect(ask({ signal: stop.signal, onText })).rejects.toMatchObject({ code: 'cancelled' });
  await (
    await fake.waitForRequest(() => true)
  ).closed;
});
