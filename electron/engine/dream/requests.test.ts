import { expect, test } from 'vitest';
import { pastConversation } from '../../testing/builders.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued } from '../../testing/proposals.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';

test('with no model, a dream links no question to its answer', async () => {
  const t = testEngine({ settings: { capture: 'manual' } });
  for (const text of ['The spare key is under the geranium', 'The boiler is serviced in October', 'My kayak is green'])
    await t.call('memory.remember', { text });
  for (const text of ['Where is the spare key?', 'When is the boiler serviced?', 'what colour is my kayak'])
    pastConversation(t.ctx, [text]);
  await t.call('dream.run', {});
  expect((await t.call('proposals.list', {})).proposals).toEqual([]);
});

test('a dream draws no small talk, in English or not, and keeps a short complaint that opens each conversation', async () => {
  const model = scriptedModel((request) => dreamReply(request, /nothing/, ''));
  const t = testEngine({ settings: { capture: 'manual' }, model });
  for (const last of [
    'That makes sense, thank you for the help.',
    'A little shorter, please?',
    'I lifted the piano upstairs alone.',
  ])
    pastConversation(t.ctx, [
      'My back hurts again today.',
      'Oh.',
      'Voisitko kirjoittaa sen hieman lyhyemmin?',
      'Yes.',
      last,
    ]);
  await t.call('dream.run', {});
  const drawn = promptOf(model.requests[0]).match(/(?<=<entry [^>]*>)[^<]+/g);
  expect(drawn?.sort()).toEqual(['I lifted the piano upstairs alone.', ...Array(3).fill('My back hurts again today.')]);
});

test('the wake review is shown each source and each memory once', async () => {
  const model = scriptedModel(() => 'No verdict.');
  const t = testEngine({ model });
  await t.call('memory.remember', { text: 'The user lives by the harbour.' });
  const [said] = pastConversation(t.ctx, ['The user sails, and the user rows, whatever the weather.']).messages;
  for (const quote of ['user sails', 'user rows', said.text])
    queued(t.ctx, creating(`The ${quote.slice(0, 10)}.`), { sources: [{ blockId: said.id, quote }] });
  await t.call('dream.review', {});
  const prompt = promptOf(model.requests[0]);
  expect([/<proposal /g, /whatever the weather/g, /harbour/g].map((words) => prompt.match(words)?.length)).toEqual([
    3, 1, 1,
  ]);
});
