import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import type { AddedProvider } from '#shared/providers.ts';
import { Settings } from '#shared/settings.ts';
import { textOf } from '../engine/models/index.ts';
import type { LanguageModel, ModelMessage, ModelRequest, Part, ToolSpec } from '../engine/ports/language-model.ts';
import { Registry } from '../hosts/models/registry.ts';

/** What a fake is told to say next. A real model says what it likes, so the contract asks only what holds for any. */
export interface Intent {
  text?: string;
  calls?: [name: string, input: Record<string, unknown>][];
  ending?: 'cut-off' | 'hang';
}

export interface Subject {
  model: LanguageModel;
  will?: (intent: Intent) => void;
  refusals?: string[];
  /** What its adapter adds to a cap, for thinking. A real model cannot be counted on to write that much. */
  thinkingRoom?: number;
  close?: () => Promise<void>;
}

/** What a real server is known not to do. Each excuses it from one promise, which the caller has to make up for. */
export interface Lacks {
  /** It ignores the format of a reply. */
  format?: boolean;
  /** It drops the start of a long prompt in silence. */
  overflow?: boolean;
  /** The model or its template never calls one. */
  calls?: boolean;
}

/** A model as the app would have it: through the registry, after its provider has listed it. */
export async function modelAt(
  folder: string,
  provider: z.input<typeof AddedProvider>,
  model: string,
  key?: string,
): Promise<LanguageModel> {
  const settings = Settings.parse({ providers: { it: provider } });
  const registry = new Registry({
    env: {},
    keys: { read: () => Promise.resolve(key ?? null), write: () => Promise.resolve() },
    modelsFolder: folder,
    settings: () => settings,
    openLocal: () => expect.unreachable(),
    onChange: () => undefined,
  });
  await registry.find('it')?.list();
  return registry.model(`it/${model}`);
}

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const PICTURE: Part = { type: 'image', mediaType: 'image/png', base64: PIXEL };
const Switch = z.object({ state: z.enum(['on', 'off']) });
const LIGHT: ToolSpec = { name: 'light', description: 'Switches the light.', input: Switch };
const DESCRIBED: ToolSpec = {
  name: 'files__write',
  description: 'Writes a file.',
  input: z.looseObject({}),
  jsonSchema: {
    $schema: 'http://json-schema.org/draft-07/schema#',
    properties: { text: { type: 'string', maxLength: 1_000_000 } },
  },
};

const user = (...content: (string | Part)[]): ModelMessage => ({
  role: 'user',
  content: content.map((part) => (typeof part === 'string' ? { type: 'text', text: part } : part)),
});

function ask(messages: ModelMessage[], more: Partial<ModelRequest> = {}): ModelRequest {
  return { role: 'chat', purpose: 'chat', system: 'Be brief.', messages, maxTokens: 24, ...more };
}

/** A call and its result, with an id such as another provider makes. */
function switched(state: string, ...before: Part[]): ModelMessage[] {
  const id = `toolu.${randomUUID()}`;
  return [
    user(`Light ${state}.`),
    { role: 'assistant', content: [...before, { type: 'tool-call', id, name: 'light', input: { state } }] },
    user({ type: 'tool-result', callId: id, text: 'Done', isError: false }),
  ];
}

/** What the engine counts on from every adapter. Call it inside a `describe`. */
export function keepsTheContract(open: () => Promise<Subject>, lacks: Lacks = {}): void {
  let subject: Subject;
  beforeAll(async () => {
    subject = await open();
  });
  afterEach(() => expect(subject.refusals?.splice(0) ?? []).toEqual([]));
  afterAll(() => subject.close?.());

  test('text streams with no thinking in it, and the call is counted', async () => {
    subject.will?.({ text: 'It is Paris.' });
    const deltas: string[] = [];
    const reply = await subject.model.generate(ask([user('What is the capital of France?')], { effort: 'low' }), {
      onText: (delta) => deltas.push(delta),
    });
    expect(deltas.length).toBeGreaterThan(1);
    expect(textOf(reply)).toBe(deltas.join(''));
    expect(textOf(reply)).toMatch(/^[^<]*Paris/);
    expect(Math.min(reply.usage.inputTokens, reply.usage.outputTokens)).toBeGreaterThan(0);
    const { usdPerMillion, model } = subject.model.describe('chat');
    expect([reply.model, reply.usage.costUsd > 0]).toEqual([model, usdPerMillion.input > 0]);
  });

  test.skipIf(lacks.format)('a structured reply fits its schema, with no null for what was left out', async () => {
    subject.will?.({ text: '{"kind":"fact"}' });
    const schema = z.object({ kind: z.enum(['fact', 'wish']), sure: z.boolean().optional() });
    const reply = await subject.model.generate(ask([user('I like tea.')], { schema, maxTokens: 100 }));
    expect([reply.stop, schema.safeParse(JSON.parse(textOf(reply))).error]).toEqual(['end', undefined]);
  });

  test.skipIf(lacks.calls)('tools are called with whole input and ids of their own, and the loop goes on', async () => {
    // So small a model calls a tool only by imitation.
    const messages = ['on', 'off', 'on'].flatMap((state): ModelMessage[] => [
      ...switched(state),
      { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
    ]);
    messages.push(user('Light off.'));
    const ids: string[] = [];
    for (const state of ['on', 'off']) {
      subject.will?.({
        calls: [
          ['light', { state }],
          ['light', { state }],
        ],
      });
      const { stop, content } = await subject.model.generate(ask(messages, { tools: [LIGHT], maxTokens: 60 }));
      const calls = content.filter((part) => part.type === 'tool-call');
      expect(stop).toBe('tool-use');
      for (const { name, input } of calls) expect([name, Switch.safeParse(input).error]).toEqual(['light', undefined]);
      ids.push(...calls.map(({ id }) => id));
      const results = calls.map(({ id }): Part => ({ type: 'tool-result', callId: id, text: 'Done', isError: false }));
      messages.push(
        { role: 'assistant', content },
        user(...results),
        { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
        user('Light on.'),
      );
    }
    expect(new Set(ids).size).toBe(ids.length);
  });

  test('it takes over a turn that others began: their thinking, their ids, an image, a PDF and a foreign tool', async () => {
    subject.will?.({ text: 'It is on.' });
    const theirs = [
      { type: 'thinking', thinking: 'Hm.', signature: 'of-another-model' },
      { type: 'chat-completion', from: 'elsewhere', reasoningDetails: [{ data: 'x' }], extras: {} },
    ].map((payload): Part => ({ type: 'opaque', payload }));
    const attached = user(PICTURE, { type: 'pdf', title: 'A', base64: PIXEL }, 'Half \ud83d');
    const reply = await subject.model.generate(
      ask([attached, ...switched('on', ...theirs), user('What is the capital of France?')], {
        tools: [LIGHT, DESCRIBED],
      }),
    );
    expect(reply.content, JSON.stringify(reply)).not.toEqual([]);
    // Only the service can tell whose thinking it is given, and it is asked again without.
    const stale = subject.refusals?.findIndex((why) => /signature.*thinking|thinking.*signature/i.test(why)) ?? -1;
    if (stale !== -1) subject.refusals?.splice(stale, 1);
  });

  async function tokensRead(messages: ModelMessage[], tool: ToolSpec): Promise<number> {
    subject.will?.({ text: 'It is on.' });
    return (await subject.model.generate(ask(messages, { tools: [tool], maxTokens: 8 }))).usage.inputTokens;
  }

  test('the model reads the schema that another program gave for its tool', async () => {
    const properties = { text: { type: 'string', description: 'What to write in it. '.repeat(10) } };
    const bare = await tokensRead([user('Hello.')], DESCRIBED);
    expect(await tokensRead([user('Hello.')], { ...DESCRIBED, jsonSchema: { properties } })).toBeGreaterThan(bare + 20);
  });

  test('a picture may follow the result of a tool, and reaches the model, or word of it does', async () => {
    const messages = switched('on');
    const bare = await tokensRead(messages, LIGHT);
    messages.at(-1)?.content.push(PICTURE);
    expect(await tokensRead(messages, LIGHT)).toBeGreaterThan(bare);
  });

  test('a reply that is cut off says so, and has no call to run', async () => {
    subject.will?.({ text: '1, 2, 3,', calls: [['light', { state: 'on' }]], ending: 'cut-off' });
    const counting = Array.from({ length: 40 }, (_, index) => index + 1).join(', ');
    const reply = await subject.model.generate(
      ask([user(`Count on to 5000, without stopping: ${counting},`)], { maxTokens: 3 - (subject.thinkingRoom ?? 0) }),
    );
    expect([reply.stop, reply.content.filter(({ type }) => type === 'tool-call')]).toEqual(['cut-off', []]);
  });

  test('a call can be stopped', async () => {
    subject.will?.({ text: 'Once upon a time', ending: 'hang' });
    const stop = new AbortController();
    const call = subject.model.generate(ask([user('Write a long story.')], { maxTokens: 400 }), {
      signal: stop.signal,
      onText: () => stop.abort(),
    });
    await expect(call).rejects.toMatchObject({ code: 'cancelled' });
  });

  test.skipIf(lacks.overflow)('a prompt that does not fit is refused as too long', async () => {
    const words = 'word '.repeat(Math.min(subject.model.describe('chat').contextTokens, 20_000) + 100);
    await expect(subject.model.generate(ask([user(words)]))).rejects.toMatchObject({ code: 'prompt-too-long' });
    subject.refusals?.splice(0);
  });
}
