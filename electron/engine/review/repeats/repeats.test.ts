import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ReverieError } from '#shared/errors.ts';
import type { Change } from '#shared/proposal.ts';
import { HOUR } from '#shared/time.ts';
import { pastConversation } from '../../../testing/builders.ts';
import { testEngine } from '../../../testing/engine.ts';
import { lightEmbedder } from '../../../testing/models.ts';
import { candidate, creating, queued } from '../../../testing/proposals.ts';
import type { Rig } from '../../../testing/rig.ts';
import { sourcesOf, THE_USER } from '../../data/index.ts';
import { getProposal } from '../proposals.ts';
import { type NewProposal, propose } from '../propose.ts';
import { screen } from './screen.ts';

async function outcomeOf(t: Rig, change: Change, fields?: Partial<NewProposal>) {
  const screened = await screen(t.ctx, [candidate(t.ctx, change, fields)]);
  return screened.map((one) => propose(t.ctx, one).outcome)[0];
}

async function reject(t: Rig, change: Change) {
  await t.call('proposals.reject', { id: queued(t.ctx, change) });
}

/** Model-written. Each is a statement, a paraphrase of it, and then different facts on the same subject. */
const SUBJECTS = [
  [
    'The user is vegetarian.',
    'The user follows a vegetarian diet.',
    'The user is not vegetarian.',
    'The user is vegan.',
    'The user is vegetarian but eats fish.',
  ],
  [
    'The user lives in Toronto.',
    'The user’s home is in Toronto.',
    'The user works in Toronto.',
    'The user used to live in Toronto.',
    'The user lives in Vancouver.',
  ],
  [
    'The user keeps bees.',
    'The user is a beekeeper.',
    'The user is allergic to bees.',
    'The user no longer keeps bees.',
  ],
  [
    'The user drinks coffee every morning.',
    'Every morning, the user has a cup of coffee.',
    'The user drinks coffee every evening.',
    'The user drinks tea every morning.',
  ],
  [
    'The user is allergic to peanuts.',
    'The user has a peanut allergy.',
    'The user is allergic to shellfish.',
    'The user’s son is allergic to peanuts.',
  ],
  [
    'The user prefers dark mode in every editor.',
    'The user likes editors to use a dark theme.',
    'The user prefers light mode in every editor.',
  ],
  ['The user hates running.', 'The user strongly dislikes going for runs.', 'The user loves running.'],
  ['The user prefers tabs to spaces.', 'The user likes tabs over spaces.', 'The user prefers spaces to tabs.'],
];

describe('with the real embedder', () => {
  let embedder: Awaited<ReturnType<typeof lightEmbedder>>;
  beforeAll(async () => {
    embedder = await lightEmbedder();
    await embedder.embedQuery('Load the model.');
  }, 120_000);
  afterAll(() => embedder.close());

  test('a paraphrase of a rejected memory is held back, and a different fact on the same subject is not', async () => {
    const t = testEngine({ embedder });
    for (const [rejected = ''] of SUBJECTS) await reject(t, creating(rejected));
    for (const [, paraphrase = '', ...others] of SUBJECTS) {
      expect.soft(await outcomeOf(t, creating(paraphrase)), paraphrase).toBe('rejected-before');
      for (const other of others) expect.soft(await outcomeOf(t, creating(other)), other).toBe('proposed');
    }
  });

  test('a memory in other words is known, and one with more detail is news', async () => {
    const t = testEngine({ embedder });
    await t.call('memory.remember', { text: 'The user owns a green kayak.' });
    expect(await outcomeOf(t, creating("The user's kayak is green."))).toBe('known');
    expect(await outcomeOf(t, creating('The user owns a green inflatable kayak.'))).toBe('proposed');
  });

  test('a model that cannot read a script does not make two facts in it one', async () => {
    const t = testEngine({ embedder });
    await reject(t, creating('下周去京都买抹茶'));
    expect(await outcomeOf(t, creating('我对花生严重过敏了'))).toBe('proposed');
    expect(await outcomeOf(t, creating('下周去京都买抹茶。'))).toBe('rejected-before');
  });

  test('a failing embedder loses no proposal', async () => {
    const embedDocuments = () => Promise.reject(new ReverieError('model-crashed', 'It crashed.'));
    const t = testEngine({ embedder: { ...embedder, embedDocuments } });
    await reject(t, creating('The user keeps bees.'));
    expect(await outcomeOf(t, creating('The user is a beekeeper.'))).toBe('proposed');
  });
});

test('with no embedder, a rejected memory is still known by its words', async () => {
  const t = testEngine();
  await reject(t, creating('I love olives.'));
  expect(await outcomeOf(t, creating('The user likes olives'))).toBe('rejected-before');
  expect(await outcomeOf(t, creating("I don't love olives."))).toBe('proposed');
});

test('a rejected memory comes back when the user says it anew, and not when anyone else does', async () => {
  const t = testEngine();
  await reject(t, creating('I keep bees.'));
  t.skip(HOUR);
  for (const role of ['assistant', 'document'] as const) {
    const { messages } = pastConversation(t.ctx, [{ role, text: 'You keep bees.' }]);
    const sources = messages.map(({ id }) => ({ blockId: id, quote: 'keep bees' }));
    expect(await outcomeOf(t, creating('I keep bees.'), { sources })).toBe('rejected-before');
  }
  expect(await outcomeOf(t, creating('I keep bees.'))).toBe('proposed');
});

test('a repeat adds its source to the proposal that waits, and later to the memory', async () => {
  const t = testEngine();
  const id = queued(t.ctx, creating('My kayak is green.'));
  expect(await outcomeOf(t, creating('My kayak is green!'), { origin: 'asked' })).toBe('pending');
  expect(getProposal(t.ctx, THE_USER, id)).toMatchObject({ origin: 'asked', sources: { length: 2 } });
  const [blockId = ''] = (await t.call('proposals.approve', { id })).blockIds;
  expect(await outcomeOf(t, creating('The user’s kayak is green.'))).toBe('known');
  expect(sourcesOf(t.ctx, THE_USER, blockId)).toHaveLength(3);
});

test('the wording that the user corrected is not proposed again from old words', async () => {
  const t = testEngine();
  await t.call('proposals.approve', {
    id: queued(t.ctx, creating('I fly business.')),
    edit: { text: 'I fly business for work.' },
  });
  expect(await outcomeOf(t, creating('I fly business.'))).toBe('known');
});

test('the same words are new in another project or for core, and so are near twins', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'We use C++ 17.', scope: 'oven' });
  for (const change of [
    creating('We use C++ 17.', { scope: 'kiln' }),
    creating('We use C++ 17.', { scope: 'oven', level: 'core' }),
    creating('We use C# 17.', { scope: 'oven' }),
    creating('We use C++ 20.', { scope: 'oven' }),
  ])
    expect(await outcomeOf(t, change)).toBe('proposed');
});

test('a rejected link is not proposed again from its other end', async () => {
  const t = testEngine();
  const { id: fromId } = await t.call('memory.remember', { text: 'I keep bees.' });
  const { id: toId } = await t.call('memory.remember', { text: 'I sell honey.' });
  await reject(t, { kind: 'link', fromId, toId, type: 'related' });
  expect(await outcomeOf(t, { kind: 'link', fromId: toId, toId: fromId, type: 'related' })).toBe('rejected-before');
  expect(await outcomeOf(t, { kind: 'link', fromId, toId, type: 'causes' })).toBe('proposed');
});

test('a claim whose quote is not in its source is not queued', async () => {
  const t = testEngine();
  const sources = pastConversation(t.ctx, ['I keep bees.']).messages.map(({ id }) => ({
    blockId: id,
    quote: 'I keep wasps',
  }));
  expect(await outcomeOf(t, creating('I keep wasps.'), { sources })).toBe('unquoted');
});
