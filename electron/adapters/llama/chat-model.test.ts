import { afterAll, beforeAll, expect, test } from 'vitest';
import { z } from 'zod';
import type { LanguageModel, ModelRequest } from '../../engine/ports/language-model.ts';
import { tinyQwen3 } from '../../testing/gguf.ts';
import { testChatModelFile } from '../../testing/models.ts';
import { inspectGguf } from '../hub/index.ts';
import { toHistory } from './chat-model.ts';
import { dropPlaceholders, toGrammarSchema } from './grammar-schema.ts';
import { ModelSupervisor, openChatModel } from './index.ts';

const supervisor = new ModelSupervisor({ backends: ['cpu'], threads: 1 });
let model: LanguageModel;
beforeAll(async () => {
  model = openChatModel(supervisor, 'small', await inspectGguf(await testChatModelFile()));
}, 600_000);
afterAll(() => supervisor.close());

function ask(text: string, more: Partial<ModelRequest> = {}): ModelRequest {
  const messages: ModelRequest['messages'] = [{ role: 'user', content: [{ type: 'text', text }] }];
  return { role: 'chat', purpose: 'chat', system: 'Be helpful.', messages, maxTokens: 4, ...more };
}

test('a reply streams, and says that it was cut off', async () => {
  const deltas: string[] = [];
  const reply = await model.generate(ask('Write a long story about the sea.'), { onText: (text) => deltas.push(text) });
  expect(deltas.length).toBeGreaterThan(1);
  expect(reply).toMatchObject({ content: [{ text: deltas.join('') }], stop: 'cut-off', usage: { costUsd: 0 } });
});

test('a grammar holds the reply to its schema', async () => {
  const schema = z.object({ kind: z.enum(['fact', 'wish']), tags: z.array(z.string().max(4)).max(1).optional() });
  const { content, stop } = await model.generate(ask('I like tea.', { schema, maxTokens: 100 }));
  expect(stop).toBe('end');
  expect(schema.safeParse(content[0]?.type === 'text' && JSON.parse(content[0].text)).error).toBeUndefined();
});

test('a call can be stopped, and the next one reuses the prompt that was read', async () => {
  const stop = new AbortController();
  const onText = () => {
    stop.abort();
  };
  const stopped = model.generate(ask('Write a long poem.', { maxTokens: 4000 }), { signal: stop.signal, onText });
  await expect(stopped).rejects.toMatchObject({ code: 'cancelled' });
  const { usage } = await model.generate(ask('Write a long poem.', { maxTokens: 1 }));
  expect(usage.cachedTokens).toBeGreaterThan(usage.inputTokens / 2);
});

test('a prompt that does not fit is refused, not trimmed', async () => {
  const request = ask('word '.repeat(model.describe('chat').contextTokens));
  await expect(model.generate(request)).rejects.toMatchObject({ code: 'prompt-too-long' });
});

test('a tool call comes back with input of its shape', async () => {
  const input = z.object({ state: z.enum(['on', 'off']) });
  const request = ask('Light on.', { tools: [{ name: 'light', description: 'Switches it.', input }], maxTokens: 30 });
  // So small a model calls a tool only by imitation, and then not every time.
  for (const [id, state] of Object.entries(['on', 'off', 'on', 'off'])) {
    request.messages.push(
      { role: 'assistant', content: [{ type: 'tool-call', id, name: 'light', input: { state } }] },
      { role: 'user', content: [{ type: 'tool-result', callId: id, text: 'Done', isError: false }] },
      ...ask(state === 'on' ? 'Light off.' : 'Light on.').messages,
    );
  }
  let reply = await model.generate(request);
  for (let tries = 1; tries < 20 && reply.stop !== 'tool-use'; tries++) reply = await model.generate(request);
  const call = reply.content.find((part) => part.type === 'tool-call');
  expect([reply.stop, call?.name, input.safeParse(call?.input).success]).toEqual(['tool-use', 'light', true]);
});

test('Qwen3 is given an empty thought, so that it answers at once', async () => {
  const qwen = openChatModel(supervisor, 'tiny', await inspectGguf(await tinyQwen3()));
  const { content, usage } = await qwen.generate(ask('Hi', { system: '', schema: z.literal('yes'), maxTokens: 20 }));
  expect(content).toEqual([{ type: 'text', text: '"yes"' }]);
  // In this vocabulary a control token is one token, and so is any other character.
  const system = 'Reply with JSON of this schema: {"const":"yes"}';
  expect(usage.inputTokens).toBe(`§system\n${system}§\n§user\nHi§\n§assistant\n<think>\n\n</think>\n\n`.length);
});

test("a tool's result joins the model's turn, which then goes on", () => {
  const history = toHistory('', [
    { role: 'user', content: [{ type: 'text', text: 'Where do I live?' }] },
    { role: 'assistant', content: [{ type: 'tool-call', id: '1', name: 'recall', input: { cue: 'home' } }] },
    { role: 'user', content: [{ type: 'tool-result', callId: '1', text: 'Toronto', isError: false }] },
  ]);
  expect(history).toEqual([
    { type: 'user', text: 'Where do I live?' },
    { type: 'model', response: [{ type: 'functionCall', name: 'recall', params: { cue: 'home' }, result: 'Toronto' }] },
  ]);
});

test('a null stands for an optional field, in any branch of a union, and stays where the schema allows it', () => {
  const item = z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('a'), when: z.string().nullable() }),
    z.object({ kind: z.literal('b'), when: z.string().optional() }),
  ]);
  const written = ['a', 'b'].map((kind) => ({ kind, when: null }));
  expect(dropPlaceholders(written, z.array(item))).toStrictEqual([{ kind: 'a', when: null }, { kind: 'b' }]);
});

test('a tool’s schema may name its parts, and even itself', () => {
  const Place = { type: 'object', properties: { town: { type: 'string' }, near: { $ref: '#/$defs/Place' } } };
  const schema = { type: 'object', properties: { to: { $ref: '#/$defs/Place' } }, required: ['to'], $defs: { Place } };
  expect(toGrammarSchema(schema)).toMatchObject({ properties: { to: { type: 'object', properties: { town: {} } } } });
  expect(dropPlaceholders({ to: { town: 'Porto', near: null } }, schema)).toStrictEqual({ to: { town: 'Porto' } });
});
