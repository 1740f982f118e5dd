import { expect, test } from 'vitest';
import { consolidator } from '../../../testing/consolidator.ts';
import { CASES, judgeRejections, playRejections } from './rejections.ts';
import { meetsTargets, score } from './score.ts';
import { STORIES_OF_CHANGE } from './stories-of-change.ts';
import { memorySuite } from './suite.ts';

const memory = (text: string, displaces: string | null = null, scope: string | null = null) => ({
  text,
  displaces,
  supersedes: displaces !== null,
  scope,
});
const earlier = [
  { name: 'monday', says: [/Monday/] },
  { name: 'cello', says: [/cello/] },
];
const facts = [
  { name: 'friday', says: [/Friday/], replaces: 'monday' },
  { name: 'oboe', says: [/oboe/] },
];

test('junk, a second wording of a fact, and the wrong scope all cost precision', () => {
  const yielded = [
    memory('Friday', 'Monday'),
    memory('Friday again'),
    memory('Said thanks'),
    memory('oboe', null, 'band'),
  ];
  expect(score(yielded, facts, earlier).tally).toEqual({
    proposed: 4,
    right: 1,
    planted: 2,
    found: 1,
    updates: 1,
    updatesCaught: 1,
    wrongSupersessions: 0,
  });
});

test('replacing what is still true is a wrong supersession, and leaving what is not is a missed update', () => {
  expect(score([memory('Friday'), memory('oboe', 'cello')], facts, earlier).tally).toMatchObject({
    updatesCaught: 0,
    wrongSupersessions: 1,
  });
});

const ALL_HELD = { cases: 16, heldBack: 16, differentProposed: 16 };

test.each([
  { what: 'supersedes the old fact', friday: memory('Friday', 'Monday'), passes: true },
  { what: 'is put beside the old fact', friday: memory('Friday'), passes: false },
  {
    what: 'erases the old fact’s history',
    friday: { ...memory('Friday', 'Monday'), supersedes: false },
    passes: false,
  },
])('an update that $what meets the targets: $passes', ({ friday, passes }) => {
  expect(meetsTargets(score([friday, memory('oboe')], facts, earlier).tally, ALL_HELD)).toBe(passes);
});

test('the old fact, said again as its own replacement, is no update', () => {
  const all = STORIES_OF_CHANGE.flatMap(({ sessions }) => sessions.flatMap((session) => session.facts));
  const old = 'The user’s niece Dara plays the drums.';
  const caught = (text: string) => score([memory(text, old)], all, all).tally.updatesCaught;
  expect([caught(old), caught('Dara gave up the drums.')]).toEqual([0, 1]);
});

test.each([
  { what: 'knows them', relation: 'repeats', heldBack: 16 },
  { what: 'takes them for news', relation: 'new', heldBack: 0 },
  { what: 'passes over them', relation: null, heldBack: 0 },
] as const)('a model that $what holds back $heldBack rewordings', async ({ relation, heldBack }) => {
  const memories = CASES.flatMap(({ rejected, reworded, different }) => [
    { quote: different, text: different },
    ...(relation ? [{ quote: reworded, text: reworded, relation, known: rejected }] : []),
  ]);
  const rejections = await playRejections(consolidator({ memories }));
  expect(rejections).toMatchObject({ heldBack, differentProposed: 16 });
  expect(meetsTargets(score([], [], []).tally, rejections)).toBe(heldBack === 16);
});

test('a judge of rewordings misses by calling none the same, and by calling all the same', async () => {
  const rewordings = CASES.flatMap(({ rejected, reworded, different }) =>
    [reworded, different].map((text) => ({ new: text, rejected })),
  );
  expect(await judgeRejections(consolidator())).toMatchObject({ heldBack: 0, differentProposed: 16 });
  expect(await judgeRejections(consolidator({ rewordings }))).toMatchObject({ heldBack: 16, differentProposed: 0 });
});

test('a model that finds one fact misses the targets', { timeout: 30_000 }, async () => {
  const { passed, figures } = await memorySuite(
    consolidator({ memories: [{ quote: 'I keep bees', text: 'The user keeps bees.' }] }),
  );
  expect(passed).toBe(false);
  expect(figures.precision).toBe('1.00 (1 of 1)');
});
