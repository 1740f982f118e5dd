import { expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import type { CaptureMode } from '#shared/settings.ts';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { consolidationReply, type Plan } from '../../testing/consolidator.ts';
import { testEngine } from '../../testing/engine.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';

const BEES = { quote: 'I keep bees', text: 'The user keeps bees.' };

async function conversationIn(capture: CaptureMode, plan: Plan = { memories: [BEES] }, lifetime?: 'short') {
  const model = scriptedModel((request) => (request.role === 'chat' ? 'Noted.' : consolidationReply(request, plan)));
  const t = testEngine({ model, lifetime, settings: { capture, review: 'manual' } });
  const { id: threadId } = await t.call('conversations.create', { title: 'Hobbies' });
  return {
    t,
    model,
    threadId,
    async say(text: string) {
      await t.call('chat.ask', { threadId, text });
      await t.idle();
    },
    async end() {
      await t.call('conversations.close', { id: threadId });
      await t.advance(DAY);
    },
    calls: () => model.requests.map(({ role, purpose }) => `${role}: ${purpose}`),
    pending: async () => (await t.call('proposals.list', {})).proposals.map(({ origin, text }) => `${origin}: ${text}`),
  };
}

test.each([
  { mode: 'manual', during: ['chat: chat', 'chat: chat'], after: ['consolidation: merge'], proposed: [] },
  {
    mode: 'per-turn',
    during: ['chat: chat', 'consolidation: extract', 'chat: chat', 'consolidation: extract'],
    after: ['consolidation: merge'],
    proposed: ['per-turn: The user keeps bees.'],
  },
  {
    mode: 'background',
    during: ['chat: chat', 'chat: chat'],
    after: ['consolidation: merge', 'consolidation: extract'],
    proposed: ['background: The user keeps bees.'],
  },
] as const)('$mode capture makes exactly these model calls', async ({ mode, during, after, proposed }) => {
  const chat = await conversationIn(mode);
  await chat.say('I keep bees on the roof of my flat.');
  await chat.say('The hives face south, towards the river.');
  expect(chat.calls()).toEqual(during);
  await chat.end();
  expect(chat.calls().slice(during.length)).toEqual(after);
  expect(await chat.pending()).toEqual(proposed);
});

test('a conversation overrides the mode, and no message is extracted from twice when it changes', async () => {
  const chat = await conversationIn('background');
  await chat.t.call('conversations.update', { id: chat.threadId, capture: 'per-turn' });
  await chat.say('I keep bees on the roof of my flat.');
  await chat.t.call('conversations.update', { id: chat.threadId, capture: null });
  await chat.end();
  expect(chat.calls().filter((call) => call.endsWith('extract'))).toHaveLength(1);
  expect(await chat.pending()).toEqual(['per-turn: The user keeps bees.']);
});

test('what the user refines a few turns later is revised, and what they take back is withdrawn', async () => {
  const plan: Plan = { memories: [BEES] };
  const chat = await conversationIn('per-turn', plan);
  await chat.say('I keep bees on the roof of my flat.');
  plan.memories = [
    { quote: 'only in summer', text: 'The user keeps bees in summer.', relation: 'refines', known: 'keeps bees' },
  ];
  await chat.say('Well, only in summer, to be exact.');
  expect(await chat.pending()).toEqual(['per-turn: The user keeps bees in summer.']);
  Object.assign(plan, { memories: [], takenBack: [{ quote: 'I was joking', known: 'keeps bees' }] });
  await chat.say('I was joking about all of that.');
  expect(await chat.pending()).toEqual([]);
});

test('“Remember this” has the model word it, and keeps the words as they were said if the model fails', async () => {
  const model = scriptedModel(() => JSON.stringify({ memories: [{ text: BEES.text, type: 'fact' }] }));
  const t = testEngine({ model, settings: { capture: 'manual' } });
  const [first, , third] = pastConversation(t.ctx, ['I keep bees.', 'How nice.', 'I play cello.']).messages;
  await t.call('capture.rememberMessage', { messageId: first?.id ?? '' });
  expect(model.requests.map(promptOf).join()).toContain('How nice.');
  model.script = () => Promise.reject(new ReverieError('overloaded', 'The service is busy.'));
  await t.call('capture.rememberMessage', { messageId: third?.id ?? '' });
  expect((await t.call('proposals.list', {})).proposals).toMatchObject([
    { origin: 'asked', madeBy: 'scripted', text: BEES.text, sources: [{ blockId: first?.id }] },
    { origin: 'asked', madeBy: MADE_WITHOUT_MODEL, text: 'I play cello.' },
  ]);
});

test('nothing is captured from an incognito conversation', async () => {
  const chat = await conversationIn('per-turn');
  const { id: threadId } = await chat.t.call('conversations.create', { incognito: true });
  const { messageId } = await chat.t.call('chat.ask', { threadId, text: 'I keep bees on the roof.' });
  await chat.t.idle();
  await expect(chat.t.call('capture.rememberMessage', { messageId })).rejects.toMatchObject({ code: 'forbidden' });
  expect(chat.calls()).toEqual(['chat: chat']);
});

test('“Remember this” dates a message by its speaker’s calendar', async () => {
  const model = scriptedModel(() => JSON.stringify({ memories: [{ text: 'The kiln arrived.', type: 'fact' }] }));
  const t = testEngine({ model });
  const createdAt = Date.parse('2024-03-01T00:20+09:00');
  const { messages } = pastConversation(t.ctx, [{ text: 'The kiln arrived yesterday', utcOffset: 540 }], { createdAt });
  await t.call('capture.rememberMessage', { messageId: messages[0]?.id ?? '' });
  expect(model.requests.map(promptOf).join()).toContain('date="2024-03-01"');
});

test('a host that is about to exit begins no capture unless it will wait, and the next app takes over what is left', async () => {
  const chat = await conversationIn(
    'per-turn',
    { memories: [BEES, { quote: 'I play oboe', text: 'The user plays oboe.' }] },
    'short',
  );
  await chat.say('I keep bees on the roof of my flat.');
  expect(chat.calls()).toEqual(['chat: chat']);
  const { threadId, model } = chat;
  expect(await chat.t.call('capture.finish', { threadId })).toMatchObject({
    proposalIds: { length: 1 },
    failure: null,
  });

  await chat.say('I play oboe there, too.');
  await chat.t.close();
  const app = testEngine({ model, home: chat.t.home });
  await app.advance(0);
  expect((await app.call('proposals.list', { origin: 'per-turn' })).total).toBe(2);
});

test('a capture that fails is reported, and does not fail the turn that it follows', async () => {
  const { t, model, threadId, ...chat } = await conversationIn('per-turn', {}, 'short');
  await chat.say('I keep bees on the roof of my flat.');
  model.script = () => Promise.reject(new ReverieError('overloaded', 'The service is busy.'));
  expect(await t.call('capture.finish', { threadId })).toMatchObject({ failure: { code: 'overloaded' } });
});
