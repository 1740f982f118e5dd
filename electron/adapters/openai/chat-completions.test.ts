import { inspect } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import { CHAT_MODEL, startFakeCompletions } from '../../testing/fake-completions/index.ts';
import { createChatCompletions, listChatCompletions } from './index.ts';

const TOOLS = [{ name: 'recall', description: 'Recalls.', input: z.object({ cue: z.string() }) }];

function ask(more: Partial<ModelRequest> = {}): ModelRequest {
  const messages: ModelRequest['messages'] = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
  return { role: 'chat', purpose: 'chat', system: 'Be brief.', messages, maxTokens: 100, ...more };
}

async function setUp(dialect, preset = dialect === 'other' ? null : dialect) {
  const fake = await startFakeCompletions(dialect);
  onTestFinished(fake.close);
  const info = {
    model: CHAT_MODEL,
    contextTokens: 16_384,
    usdPerMillion: { input: 1, output: 2 },
    web: false,
    images: true,
  };
  const target = { baseUrl: fake.baseUrl, apiKey: fake.apiKey ?? null, title: 'It', preset, info };
  return { fake, target, model: createChatCompletions(target) };
}

const refused = (status, message, more = {}) => ({ status, error: { message, ...more } });

test.each([
  ['openai', refused(429, 'You exceeded your quota.', { code: 'insufficient_quota' }), { code: 'no-credit' }],
  ['openrouter', refused(402, 'Add credits.', { code: 402 }), { code: 'no-credit' }],
  [
    'openai',
    { ...refused(429, 'Slow down.'), headers: { 'retry-after': '7' } },
    { code: 'rate-limited', retryAfterMs: 7000 },
  ],
  [
    'gemini',
    refused(400, 'Bad region.'),
    { code: 'request-refused', message: expect.stringContaining('("Bad region.")') },
  ],
  [
    'llama-server',
    refused(503, 'Loading model', { code: 503 }),
    { code: 'overloaded', message: expect.stringContaining('loading') },
  ],
  ['openrouter', { text: 'A b', midway: { error: { code: 429, message: 'Upstream' } } }, { code: 'rate-limited' }],
  ['openai', { text: 'A b', midway: { error: { message: 'Oops' } } }, { code: 'unavailable' }],
  ['vllm', { text: 'A b', midway: 'drop' }, { code: 'connection-lost' }],
  ['ollama', { text: 'A b', finish: null }, { code: 'connection-lost' }],
])('%s answering %j fails clearly, after one request', async (dialect, scripted, failure) => {
  const { fake, model } = await setUp(dialect);
  fake.enqueue(scripted);
  await expect(model.generate(ask())).rejects.toMatchObject(failure);
  expect(fake.requests).toHaveLength(1);
});

test.each(['openai', 'gemini', 'openrouter'])(
  '%s refuses a wrong key when it lists, and the error does not hold it',
  async (dialect) => {
    const { target } = await setUp(dialect);
    const error = await listChatCompletions({ ...target, apiKey: 'wrong-secret' }).catch((thrown: unknown) => thrown);
    expect(error).toMatchObject({ code: 'bad-key' });
    expect(inspect(error)).not.toContain('wrong-secret');
    await expect(listChatCompletions({ ...target, apiKey: null })).rejects.toMatchObject({ code: 'no-key' });
  },
);

test('nothing of the environment or the machine is sent', async () => {
  for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'])
    vi.stubEnv(`OPENAI_${name}`, 'from-the-environment');
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'x-mine: from-the-environment');
  const { fake, model } = await setUp('ollama');
  await model.generate(ask());
  expect(JSON.stringify(fake.headers)).not.toMatch(/from-the-environment|authorization|linux|darwin/i);
});

test('an unknown gateway to OpenAI teaches its rules by refusing, once', async () => {
  const { fake, model } = await setUp('openai', null);
  for (let call = 0; call < 2; call++) expect((await model.generate(ask({ tools: TOOLS }))).stop).toBe('end');
  expect(fake.refusals).toHaveLength(2);
});

test.each([
  ['vllm', 'reasoning_effort', "Unsupported value: 'reasoning_effort' does not support 'none' with this model."],
  ['vllm', 'tools', '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
  ['other', 'stream_options', 'Unknown field: stream_options'],
  ['other', 'response_format', 'response_format json_schema is unavailable'],
])('%s does without %s once that has been refused, and is still counted', async (dialect, option, message) => {
  const { fake, model } = await setUp(dialect);
  fake.respond((body) => (option in body ? refused(400, message) : { text: '{}' }));
  const request = ask({ tools: TOOLS, schema: z.object({}) });
  for (let call = 0; call < 2; call++) expect((await model.generate(request)).usage.inputTokens).toBeGreaterThan(0);
  expect(fake.requests.map((body) => option in body)).toEqual([true, false, false]);
});

test.each([
  ['gemini', 'signed-by-gemini'],
  ['openrouter', 'sealed-by-openrouter'],
])('%s gets its own thinking back, and no other does', async (dialect, sealed) => {
  const [own, other] = [await setUp(dialect), await setUp(dialect)];
  own.fake.enqueue({ calls: [['recall', { cue: 'tea' }]] });
  const request = ask({ tools: TOOLS });
  const { content } = await own.model.generate(request);
  const result = { type: 'tool-result', callId: content.at(-1).id, text: 'Green.', isError: false } as const;
  request.messages.push({ role: 'assistant', content }, { role: 'user', content: [result] });
  for (const { model } of [own, other]) await model.generate(request);
  expect([own, other].map(({ fake }) => JSON.stringify(fake.requests.at(-1)).includes(sealed))).toEqual([true, false]);
});

test('an image goes as data, a null for an optional field is dropped, and the cost that is reported is the one counted', async () => {
  const { fake, model } = await setUp('openrouter');
  fake.enqueue({ text: '{"kept":null,"left":null}' });
  const image = { type: 'image', mediaType: 'image/png', base64: 'AAAA' } as const;
  const schema = z.object({ kept: z.string().nullable(), left: z.string().optional() });
  const reply = await model.generate(ask({ schema, messages: [{ role: 'user', content: [image] }] }));
  expect(reply).toMatchObject({ content: [{ text: '{"kept":null}' }], usage: { costUsd: 0.0042, cachedTokens: 2 } });
  expect(fake.requests[0].messages[1].content).toEqual([
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
  ]);
});
