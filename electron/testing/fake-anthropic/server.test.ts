import { Anthropic } from '@anthropic-ai/sdk';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { type FakeAnthropic, reply, startFakeAnthropic } from './index.ts';

const MARK = { type: 'ephemeral' };
const CALL = { type: 'tool_use', id: 'a', name: 'recall', input: {} };
const RESULT = { type: 'tool_result', tool_use_id: 'a', content: 'Toronto' };

const text = (words: string, more = {}) => ({ type: 'text', text: words, ...more });
const user = (...content: object[]) => ({ role: 'user', content });
const assistant = (...content: object[]) => ({ role: 'assistant', content });
const HI = user(text('Hi'));
const turns = (...messages: object[]) => ({ messages });
const format = (schema: object) => ({ output_config: { format: { type: 'json_schema', schema } } });
const many = (count: number, property: object) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${String(index)}`, property]));
const objectOf = (properties: object) => ({ type: 'object', additionalProperties: false, properties });

let fake: FakeAnthropic;

beforeEach(async () => {
  fake = await startFakeAnthropic({ contextTokens: 2000 });
});

afterEach(() => fake.close());

async function post(changes: object, headers: Record<string, string> = {}) {
  const response = await fetch(`${fake.baseUrl}/v1/messages`, {
    method: 'POST',
    headers: { 'x-api-key': fake.apiKey, 'anthropic-version': '2026-10-21', ...headers },
    body: JSON.stringify({ model: 'claude-sonnet-5-6', max_tokens: 10, messages: [HI], ...changes }),
  });
  const { content } = z.object({ content: z.array(z.looseObject({})).default([]) }).parse(await response.json());
  return { status: response.status, content };
}

test.each<[string, object]>([
  ['temperature', { temperature: 0 }],
  ['top_p', { top_p: 1 }],
  ['max_tokens', { max_tokens: undefined }],
  ['at most 128000', { max_tokens: 128_001 }],
  ['messages', turns()],
  ['prompt is too long', turns(user(text('word '.repeat(2000))))],
  ['prefill', turns(HI, assistant(text('Well')))],
  ['"enabled"', { thinking: { type: 'enabled', budget_tokens: 1024 } }],
  ['"disabled"', { thinking: { type: 'disabled' } }],
  ['"between_tools"', { thinking: { type: 'between_tools' } }],
  ['needs thinking', { model: 'claude-haiku-5-5', thinking: { type: 'disabled' }, output_config: { effort: 'max' } }],
  ['forced', { tool_choice: { type: 'any' } }],
  ['has no `tool_result`', turns(HI, assistant(CALL), HI)],
  ['has no `tool_use`', turns(user(RESULT))],
  ['must come first', turns(HI, assistant(CALL), user(text('Also'), RESULT))],
  [
    'open server',
    turns(HI, assistant({ ...CALL, type: 'server_tool_use', id: 'b' }, CALL), user(RESULT, text('Also'))),
  ],
  ['unique', turns(HI, assistant(CALL), user(RESULT), assistant(CALL), user(RESULT))],
  ['tools[0].name', { tools: [{ name: 'memory.recall', input_schema: { type: 'object' } }] }],
  ['non-whitespace', turns(user(text(' \n')))],
  ['non-empty', turns(user())],
  ['surrogate', { system: '\ud83d' }],
  ['first message', turns({ role: 'system', content: 'Be brief.' }, HI)],
  ['must stand between', turns(HI, { role: 'system', content: 'Be brief.' }, HI)],
  [
    'maximum of 4',
    { cache_control: MARK, system: ['a', 'b', 'c', 'd'].map((words) => text(words, { cache_control: MARK })) },
  ],
  ['1h', { system: [text('a', { cache_control: MARK }), text('b', { cache_control: { ...MARK, ttl: '1h' } })] }],
  ['cache_control', turns(HI, assistant({ type: 'thinking', thinking: '', signature: '', cache_control: MARK }), HI)],
  ['`document`', turns(HI, assistant({ type: 'document', source: {} }), HI)],
  ['`citations`', turns(user(text('Hi', { citations: [{}] })))],
  [
    'not both',
    { tools: [{ type: 'web_search_20260318', name: 'web_search', allowed_domains: [], blocked_domains: [] }] },
  ],
  ['additionalProperties', format({ type: 'object' })],
  ['oneOf', format({ oneOf: [] })],
  ['maxLength', format(objectOf({ name: { type: 'string', maxLength: 3 } }))],
  ['minItems', format({ type: 'array', minItems: 2 })],
  ['external', format({ $ref: 'other.json' })],
  ['recursion', format({ $ref: '#/$defs/a', $defs: { a: objectOf({ next: { $ref: '#/$defs/a' } }) } })],
  ['optional', format(objectOf(many(25, { type: 'string' })))],
  ['union', format(objectOf(many(17, { type: ['string', 'null'] })))],
])('a request is refused with a 400 that mentions %s', async (reason, changes) => {
  expect((await post(changes)).status).toBe(400);
  expect(fake.refusals).toEqual([expect.stringContaining(reason)]);
  expect(fake.requests).toEqual([]);
});

test('it needs its key, a version and a model that is not retired', async () => {
  const refused = [
    post({}, { 'x-api-key': '' }),
    post({}, { 'anthropic-version': '' }),
    post({ model: 'claude-opus-4-1' }),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([401, 400, 404]);
});

test.each<[string, object]>([
  ['no tokens', { max_tokens: 0 }],
  ['neighbours of one role', turns(HI, HI)],
  ['a system turn at the end', turns(HI, { role: 'system', content: 'Be brief.' })],
  [
    'a forced tool without thinking on Haiku',
    { model: 'claude-haiku-5-5', thinking: { type: 'disabled' }, tool_choice: { type: 'any' } },
  ],
])('it accepts %s', async (_name, changes) => {
  expect((await post(changes)).status).toBe(200);
});

describe('replayed thinking', () => {
  let replies: object[][];
  const history = (keep = [true, true, true]) =>
    turns(HI, ...replies.flatMap((content, index) => [assistant(...content.slice(keep[index] ? 0 : 1)), HI]));

  beforeEach(async () => {
    replies = [];
    while (replies.length < 3) replies.push((await post(history())).content);
  });

  test.each([
    [[true, true, true], 200],
    [[false, true, true], 200],
    [[true, true, false], 200],
    [[false, false, false], 200],
    [[true, false, true], 400],
  ])('kept as %j gives %i', async (keep, status) => {
    expect((await post(history(keep))).status).toBe(status);
  });

  test('is refused after a change to the system prompt, the tools, an earlier turn or itself', async () => {
    const [, ...later] = history().messages;
    const edited = replies[0]?.map((block, index) => (index === 0 ? { ...block, thinking: 'Edited' } : block)) ?? [];
    await post({ ...history(), system: 'Today is Friday.' });
    await post({ ...history(), tools: [{ name: 'recall', input_schema: { type: 'object' } }] });
    await post(turns(user(text('Hello')), ...later));
    await post(turns(HI, assistant(...edited), HI));
    expect(fake.refusals).toEqual(
      Array.from({ length: 4 }, (): unknown => expect.stringContaining('different conversation')),
    );
  });

  test('is not disturbed by a cache mark or another parameter', async () => {
    const [, ...later] = history().messages;
    expect((await post({ ...turns(user(text('Hi', { cache_control: MARK })), ...later), max_tokens: 99 })).status).toBe(
      200,
    );
  });
});

test('a search result that was changed is refused', async () => {
  fake.enqueue(reply.webSearch('tokyo', [{ url: 'https://example.test', title: 'Tokyo' }]));
  const changed = JSON.stringify((await post({})).content).replace('"encrypted_content":"', '$&x');
  await post(turns(HI, { role: 'assistant', content: z.unknown().parse(JSON.parse(changed)) }, HI));
  expect(fake.refusals).toEqual(['Invalid `encrypted_content`']);
});

test("the SDK's own reader makes a whole message of the stream", async () => {
  fake.respond(({ lastUserText }) =>
    reply.all(reply.text(`You said ${lastUserText}`), reply.toolCall('recall', { cue: 'home' })),
  );
  const sdk = new Anthropic({ apiKey: fake.apiKey, baseURL: fake.baseUrl });
  const stream = sdk.messages.stream({
    model: 'claude-sonnet-5-6',
    max_tokens: 10,
    messages: [{ role: 'user', content: 'Hi' }],
  });
  expect(await stream.finalMessage()).toMatchObject({
    stop_reason: 'tool_use',
    content: [{ type: 'thinking' }, { text: 'You said Hi' }, { name: 'recall', input: { cue: 'home' } }],
  });
});

test('a handler that throws is a 500, and is recorded', async () => {
  fake.respond(() => Promise.reject(new Error('No script for this.')));
  expect((await post({})).status).toBe(500);
  expect(fake.refusals).toEqual([expect.stringContaining('No script for this.')]);
});
