import { expect, test } from 'vitest';
import { pastConversation } from '../../testing/builders.ts';
import { testEngine } from '../../testing/engine.ts';
import { creating, queued } from '../../testing/proposals.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';
import { ANY_JOB } from '../data/index.ts';
import { extractorExamples } from './history.ts';

test('the queue filters and counts, with imports after the rest and what was put off last', async () => {
  const t = testEngine();
  const imported = queued(t.ctx, creating('I keep bees.'), { origin: 'import' });
  const later = queued(t.ctx, creating('I sell 100% honey.'));
  const dreamt = queued(t.ctx, creating('I play cello.'), { origin: 'dream' });
  await t.call('proposals.later', { ids: [later] });
  expect(await t.call('proposals.ids', {})).toEqual([dreamt, imported, later]);
  expect(await t.call('proposals.ids', { origin: 'import' })).toEqual([imported]);
  expect(await t.call('proposals.ids', { search: '% HONEY' })).toEqual([later]);
  expect(await t.call('proposals.list', { limit: 1 })).toMatchObject({ total: 3, proposals: [{ id: dreamt }] });
  expect(await t.call('proposals.counts', {})).toEqual({
    kinds: { create: 3 },
    origins: { import: 1, background: 1, dream: 1 },
  });
  expect(await t.call('proposals.counts', { origin: 'import', search: 'e' })).toMatchObject({ kinds: { create: 1 } });
  expect(await t.call('proposals.counts', { origin: 'import', search: 'cello' })).toEqual({
    kinds: {},
    origins: { dream: 1 },
  });
});

test('a proposal is shown with the turns around its quote, more on demand, and the memories that are like it', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I sell the honey of my bees.' });
  const { messages } = pastConversation(t.ctx, [
    'Hello.',
    'Hi.',
    `${'Filler. '.repeat(9000)}I keep bees.`,
    'Nice.',
    'Bye.',
  ]);
  const id = queued(t.ctx, creating('I keep bees.'), {
    sources: [{ blockId: messages[2]?.id ?? '', quote: 'I keep bees' }],
  });
  const [passage] = (await t.call('proposals.show', { id })).passages;
  expect(passage).toMatchObject({ more: true, turns: [{ text: 'Hi.' }, { quote: 'I keep bees' }, { text: 'Nice.' }] });
  expect(passage?.turns[1]?.text).toMatch(/^….{400}I keep bees\.$/);
  expect((await t.call('proposals.show', { id, around: 5 })).passages[0]?.turns).toHaveLength(5);
  expect(await t.call('proposals.similar', { id })).toMatchObject([{ preview: 'I sell the honey of my bees.' }]);
});

test('a rewrite is drafted from the source and the instruction, and still waits for a verdict', async () => {
  const model = scriptedModel(() =>
    JSON.stringify({ memories: [{ text: 'Flies business for work.', type: 'preference' }] }),
  );
  const t = testEngine({ model });
  const id = queued(t.ctx, creating('I fly business. </turn>', { scope: 'travel' }));
  expect(await t.call('proposals.rewrite', { id, instruction: 'only for work trips' })).toMatchObject({
    state: 'pending',
    edits: [{ text: 'Flies business for work.', type: 'preference', scope: 'travel' }],
  });
  expect(model.requests.map(promptOf).join()).toMatch(
    /<turn .*>I fly business\. &lt;\/turn><\/turn>[^]*<instruction>only for work trips/,
  );
});

test('the extractor is shown edits and rejections that stand, and no plain approval', async () => {
  const t = testEngine();
  const ids = ['I fly business.', 'I am tired.', 'I keep bees.', 'I play oboe.'].map((text) =>
    queued(t.ctx, creating(text)),
  );
  const [edited = '', rejected = '', approved = '', undone = ''] = ids;
  await t.call('proposals.approve', { id: approved, edit: { text: 'I keep bees.' } });
  await t.call('proposals.reject', { id: undone });
  await t.call('proposals.undo', { id: undone });
  expect(extractorExamples(t.ctx, ANY_JOB)).toBe('');
  await t.call('proposals.approve', { id: edited, edit: { text: 'I fly business for work.' } });
  await t.call('proposals.reject', { id: rejected, reason: 'A passing mood.' });
  expect(extractorExamples(t.ctx, ANY_JOB)).toMatch(
    /I fly business\.[^]*I fly business for work\.[^]*I am tired\.[^]*A passing mood\./,
  );
});

test('a search ignores case in any script, and takes every mark literally', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('Élodie живёт в Москве [a*b].'));
  for (const search of ['élodie', 'МОСКВЕ', '[a*b]']) expect(await t.call('proposals.ids', { search })).toEqual([id]);
  for (const search of ['?', 'É*e', '[a-z]']) expect(await t.call('proposals.ids', { search })).toEqual([]);
});
