import { expect, test } from 'vitest';
import { meetsTargets, score } from './score.ts';

const session = {
  opens: [
    { says: /draft/, days: ['2026-05-22'] },
    { says: /deposit/, days: [null] },
    { says: /roadmap/, days: [null], optional: true },
  ],
  closes: [/key/],
};
const right = [{ text: 'the draft', day: '2026-05-22' }, { text: 'the deposit', day: null }, { text: 'Close the key' }];

test('all that was planted, and nothing else, meets the targets', () => {
  expect(score(right, session)).toMatchObject({ proposed: 3, right: 3, planted: 3, found: 3 });
  expect(meetsTargets(score(right, session))).toBe(true);
});

test.each([
  ['nothing', []],
  ['a wrong day', right.with(0, { text: 'the draft', day: '2026-05-23' })],
  ['a repeat', [...right, { text: 'the deposit again', day: null }]],
  ['a loop in place of a closing', right.with(2, { text: 'the key', day: null })],
])('%s misses them', (_, yielded) => {
  expect(meetsTargets(score(yielded, session))).toBe(false);
});
