import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import type { LanguageModel, ModelMessage, ModelReply, ModelRequest } from '../../engine/ports/language-model.ts';
import { type FakeAnthropic, reply, startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { createClaude, DEFAULT_MODELS } from './index.ts';

const recall = { name: 'recall', description: 'Searches memory.', input: z.object({ cue: z.string().min(1) }) };
const LONG = 'A long and steady sentence. '.repeat(200);
const PAGES = [{ url: 'https://example.test/tokyo', title: 'Tokyo' }];

let fake: FakeAnthropic;
let claude: LanguageModel;

beforeEach(async () => {
  fake = await startFakeAnthropic();
  claude = createClaude({ ...fake, models: DEFAULT_MODELS });
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await fake.close();
});

function says(role: ModelMessage['role'], text: string, stable = false): ModelMessage {
  return { role, content: [{ type: 'text', text }], stable };
}

function ask(changes: Partial<ModelRequest> = {}): ModelRequest {
  const messages = [says('user', 'Where do I live?')];
  return { role: 'chat', purpose: 'chat', system: 'Be brief.', messages, maxTokens: 100, ...changes };
}

function nextStep(request: ModelRequest, { content }: ModelReply): ModelRequest {
  const results = content.flatMap((part) =>
    part.type === 'tool-call'
      ? [{ type: 'tool-result', callId: part.id, text: 'Toronto', isError: false } as const]
      : [],
  );
  const answer: ModelMessage[] = results.length > 0 ? [{ role: 'user', content: results }] : [];
  return { ...request, messages: [...request.messages, { role: 'assistant', content }, ...answer] };
}

function using(model: string, apiKey: string | null = fake.apiKey) {
  return createClaude({ apiKey, baseUrl: fake.baseUrl, models: { chat: model, consolidation: model, dream: model } });
}

const visible = ({ content }: ModelReply) => content.filter((part) => part.type !== 'opaque');
const sentTypes = (index: number) =>
  fake.requests.at(index)?.body.messages.map(({ content }) => content.map((block) => block.type));

describe('replies', () => {
  test('text arrives while the reply is still being written', async () => {
    const held = reply.held(reply.text('You live in Toronto.'));
    fake.enqueue(held);
    const deltas: string[] = [];
    const onText = (delta: string) => {
      deltas.push(delta);
      held.release();
    };
    const answer = await claude.generate(ask(), { onText });
    expect(deltas).toEqual(['You ', 'live ', 'in ', 'Toronto.']);
    expect(visible(answer)).toEqual([{ type: 'text', text: 'You live in Toronto.' }]);
    expect(answer.stop).toBe('end');
  });

  test.each(['chat', 'consolidation', 'dream'] as const)(
    'the %s role uses its own model, within its limits',
    async (role) => {
      await claude.generate(ask({ role, effort: 'low', maxTokens: 500_000 }));
      expect(fake.requests[0]?.body).toMatchObject({
        model: DEFAULT_MODELS[role],
        max_tokens: 128_000,
        output_config: { effort: 'low' },
      });
    },
  );

  test('a model that thinks gets room for it, and one that does not gets no effort', async () => {
    await claude.generate(ask({ effort: 'low' }));
    await using('claude-haiku-4-5').generate(ask({ effort: 'low', web: true }));
    expect(fake.requests.map(({ body }) => body.max_tokens)).toEqual([4100, 100]);
  });

  test('a schema with bounds, unions and transforms is reduced to what the service accepts', async () => {
    const kind = z.discriminatedUnion('is', [z.object({ is: z.literal('a') }), z.object({ is: z.literal('b') })]);
    const schema = z.object({
      facts: z.array(kind).min(2).max(5),
      score: z.number().max(1),
      name: z.string().transform((name) => name.trim()),
    });
    await claude.generate(ask({ schema }));
    expect(fake.requests[0]).toMatchObject({ schemaKeys: ['facts', 'score', 'name'], system: 'Be brief.' });
  });

  test.each([
    ['stop_sequence', 'end', 1],
    ['tool_use', 'end', 1],
    ['refusal', 'refused', 0],
    ['schema_enforcement_failed', 'invalid', 0],
    ['a_future_reason', 'invalid', 0],
  ])('text that stops with %s is %s', async (reason, stop, parts) => {
    fake.enqueue(reply.stopping(reason, reply.text('Well')));
    const answer = await claude.generate(ask());
    expect([answer.stop, visible(answer).length]).toEqual([stop, parts]);
  });

  test.each([
    ['max_tokens', 'cut-off'],
    ['model_context_window_exceeded', 'window-full'],
  ])('a reply that stops with %s keeps its text and loses its calls', async (reason, stop) => {
    fake.enqueue(reply.stopping(reason, reply.all(reply.text('Looking.'), reply.toolCall('recall', { cue: 'home' }))));
    const answer = await claude.generate(ask({ tools: [recall] }));
    expect([answer.stop, visible(answer)]).toEqual([stop, [{ type: 'text', text: 'Looking.' }]]);
  });

  test('a refusal says why', async () => {
    fake.enqueue(reply.stopping('refusal', reply.text('Well'), 'Not allowed.'));
    expect(await claude.generate(ask())).toMatchObject({ content: [], stopDetail: 'Not allowed.' });
  });
});

describe('tool loops', () => {
  test('thinking, searches and citations are replayed as they came', async () => {
    fake.enqueue(
      reply.all(
        reply.webSearch('tokyo', PAGES, 'It is big.'),
        reply.toolCalls(['recall', { cue: 'a' }], ['recall', { cue: 'b' }]),
      ),
      reply.all(reply.webFetch('https://example.test/tokyo', 'A city.'), reply.toolCall('recall', { cue: 'c' })),
    );
    const first = ask({ tools: [recall], web: true });
    const searched = await claude.generate(first);
    const second = nextStep(first, searched);
    const fetched = await claude.generate(second);
    await claude.generate(nextStep(second, fetched));

    expect(fake.refusals).toEqual([]);
    expect(searched.stop).toBe('tool-use');
    expect(
      [...searched.content, ...fetched.content].flatMap((part) => (part.type === 'opaque' ? (part.step ?? []) : [])),
    ).toEqual([
      { tool: 'web_search', detail: 'tokyo' },
      { tool: 'web_fetch', detail: 'https://example.test/tokyo' },
    ]);
    expect(fake.requests[1]?.toolResults.map((result) => result.input)).toEqual([{ cue: 'a' }, { cue: 'b' }]);
    expect(fake.requests[2]?.body.messages[1]?.content).toMatchObject([
      { type: 'thinking' },
      { type: 'server_tool_use', input: { query: 'tokyo' } },
      { type: 'web_search_tool_result' },
      { type: 'text', citations: PAGES },
      { type: 'tool_use' },
      { type: 'tool_use' },
    ]);
  });

  test('a paused turn is sent back as it is', async () => {
    fake.enqueue(reply.stopping('pause_turn', reply.webSearch('tokyo', PAGES)));
    const request = ask({ web: true });
    const paused = await claude.generate(request);
    await claude.generate(nextStep(request, paused));
    expect(paused.stop).toBe('paused');
    expect(sentTypes(1)).toEqual([['text'], ['thinking', 'server_tool_use', 'web_search_tool_result']]);
  });

  test('thinking that another model signed is dropped, and the call is made once more', async () => {
    fake.enqueue(reply.toolCall('recall', { cue: 'home' }));
    const request = ask({ tools: [recall] });
    await using('claude-opus-5-6').generate(nextStep(request, await claude.generate(request)));
    expect(fake.refusals).toEqual([expect.stringContaining('different conversation')]);
    expect(sentTypes(1)).toEqual([['text'], ['tool_use'], ['tool_result']]);
  });

  test('a history with blanks, half an emoji and the leavings of another brain is made acceptable', async () => {
    const messages: ModelMessage[] = [
      says('assistant', 'Cut at \ud83d'),
      says('user', ' \n'),
      says('assistant', ''),
      {
        role: 'assistant',
        content: [
          { type: 'opaque', payload: 7 },
          { type: 'tool-call', id: 'call:1', name: 'recall', input: { cue: '\udc00' } },
        ],
      },
      says('user', 'A broadcast.'),
      { role: 'user', content: [{ type: 'tool-result', callId: 'call:1', text: '', isError: true }] },
      says('assistant', 'Half a reply'),
    ];
    await claude.generate(ask({ system: '', messages, tools: [recall] }));
    expect(sentTypes(0)).toEqual([
      ['text'],
      ['text'],
      ['text'],
      ['tool_use'],
      ['tool_result', 'text'],
      ['text'],
      ['text'],
    ]);
    expect(fake.requests[0]?.text).toContain('Cut at \ufffd');
    expect(messages[3]?.content[1]).toMatchObject({ input: { cue: '\udc00' } });
  });
});

describe('cost', () => {
  test('the stable history is written to the cache once and then read, however many messages are marked', async () => {
    const history = [1, 2, 3].flatMap(() => [says('user', LONG, true), says('assistant', 'Noted.', true)]);
    const turn = (text: string) =>
      claude.generate(ask({ tools: [recall], messages: [...history, says('user', text)] }));
    const first = (await turn('One?')).usage;
    const { inputTokens, cachedTokens, outputTokens, costUsd } = (await turn('Two?')).usage;
    const fresh = inputTokens - cachedTokens;

    expect(first.cachedTokens).toBe(0);
    expect(fresh).toBeLessThan(20);
    expect(first.costUsd * 1e6).toBeCloseTo((fresh + cachedTokens * 1.25) * 2 + first.outputTokens * 10);
    expect(costUsd * 1e6).toBeCloseTo((fresh + cachedTokens * 0.1) * 2 + outputTokens * 10);
  });

  test('the system prompt is cached from one conversation to the next', async () => {
    await claude.generate(ask({ system: LONG }));
    const { usage } = await claude.generate(ask({ system: LONG, messages: [says('user', 'Another thing.')] }));
    expect(usage.cachedTokens).toBeGreaterThan(1000);
  });

  test('a search costs a cent', async () => {
    fake.enqueue(reply.webSearch('tokyo', PAGES, 'It is big.'));
    const { usage } = await claude.generate(ask({ web: true }));
    expect(usage.costUsd * 1e6).toBeCloseTo(10_000 + usage.inputTokens * 2 + usage.outputTokens * 10);
  });

  test('Haiku costs five times as much for a long prompt', async () => {
    const { usage } = await claude.generate(ask({ role: 'consolidation', messages: [says('user', LONG.repeat(80))] }));
    expect(usage.costUsd * 1e6).toBeCloseTo(usage.inputTokens * 0.5 + usage.outputTokens * 2.5);
  });

  test('an earlier model has its own price, its own rate for the cache, and the window that the list gives', async () => {
    const earlier = using('claude-sonnet-5-5');
    expect(earlier.describe('chat').contextTokens).toBe(200_000);
    await earlier.generate(ask({ system: LONG }));
    const { inputTokens, cachedTokens, outputTokens, costUsd } = (await earlier.generate(ask({ system: LONG }))).usage;
    expect(cachedTokens).toBeGreaterThan(1000);
    expect(costUsd * 1e6).toBeCloseTo((inputTokens - cachedTokens * 0.95) * 2 + outputTokens * 10);
    expect(earlier.describe('chat').contextTokens).toBe(1_000_000);
  });

  test('an unknown Claude model is priced above the dearest, and a dated one as itself', () => {
    const price = (model: string) => using(model).describe('chat').usdPerMillion.output;
    expect(price('claude-next-9')).toBeGreaterThan(price(DEFAULT_MODELS.dream));
    expect(price('claude-haiku-4-5-20251001')).toBe(5);
  });
});

describe('a local server', () => {
  beforeEach(async () => {
    await fake.close();
    fake = await startFakeAnthropic({ local: true });
  });

  test('is free, has no web tools, and is told the schema in words', async () => {
    const local = using(DEFAULT_MODELS.chat, null);
    const { usage } = await local.generate(ask({ web: true, schema: z.object({ city: z.string() }) }));
    expect(usage.costUsd).toBe(0);
    expect(local.describe('chat')).toMatchObject({ web: false, usdPerMillion: { input: 0, output: 0 } });
    expect(fake.requests[0]?.toolNames).toEqual([]);
    expect(fake.requests[0]?.system).toContain('"city":{"type":"string"}');
  });

  test('is taken to have Ollama’s small window, until a call has loaded the model and it can say', async () => {
    await fake.close();
    fake = await startFakeAnthropic({ local: true, contextTokens: 16_384 });
    const local = using('qwen3', null);
    expect(local.describe('chat').contextTokens).toBe(4096);
    await local.generate(ask());
    expect([local.describe('chat').contextTokens, fake.refusals]).toEqual([16_384, []]);
  });

  test('is told not to think, until it has refused that', async () => {
    const local = using('qwen3', null);
    await local.generate(ask());
    fake.enqueue(reply.httpError(400, { message: 'unknown field' }));
    await local.generate(ask());
    await local.generate(ask());
    expect(fake.requests.map(({ body }) => body.thinking?.type)).toEqual([
      'disabled',
      'disabled',
      undefined,
      undefined,
    ]);
  });

  test('may have its address end in /v1, and its window set', async () => {
    const local = createClaude({
      apiKey: null,
      baseUrl: `${fake.baseUrl}/v1/`,
      models: DEFAULT_MODELS,
      contextTokens: 2048,
    });
    expect((await local.generate(ask())).stop).toBe('end');
    expect(local.describe('dream').contextTokens).toBe(2048);
  });

  test('has its tool calls run though it says that the turn has ended', async () => {
    fake.enqueue(reply.stopping('end_turn', reply.toolCall('recall', { cue: 'home' })));
    expect((await using('qwen3', null).generate(ask({ tools: [recall] }))).stop).toBe('tool-use');
  });

  test('has a full window told apart from a reply that reached its cap', async () => {
    fake.enqueue(...['Well', LONG].map((words) => reply.stopping('max_tokens', reply.text(words))));
    const local = using('qwen3', null);
    expect([(await local.generate(ask())).stop, (await local.generate(ask())).stop]).toEqual([
      'window-full',
      'cut-off',
    ]);
  });

  test('is sent nothing from the environment', async () => {
    vi.stubEnv('ANTHROPIC_API_KEY', 'ambient');
    vi.stubEnv('ANTHROPIC_AUTH_TOKEN', 'ambient');
    vi.stubEnv('ANTHROPIC_BASE_URL', `${fake.baseUrl}/ambient`);
    vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'Authorization: Bearer ambient\nX-Extra: ambient');
    await using('qwen3', null).generate(ask());
    expect(JSON.stringify(fake.requests[0]?.headers)).not.toMatch(/ambient|authorization/);
  });
});
