import { expect, test } from 'vitest';
import { consolidator } from '../../../testing/consolidator.ts';
import { score } from './score.ts';
import { memorySuite } from './suite.ts';

const memory = (text: string, displaces: string | null = null, scope: string | null = null) => ({
  text,
  displaces,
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

test('a model that finds one fact misses the targets', { timeout: 30_000 }, async () => {
  const { passed, figures } = await memorySuite(
    consolidator({ memories: [{ quote: 'I keep bees', text: 'The user keeps bees.' }] }),
  );
  expect(passed).toBe(false);
  expect(figures.precision).toBe('1.00 (1 of 1)');
});
