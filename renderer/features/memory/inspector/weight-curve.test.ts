import { expect, test } from 'vitest';
import { DAY } from '#shared/time.ts';
import { weightCurve } from './weight-curve.ts';

test('a weight halves in its half-life, jumps at a citation and fades from there', () => {
  const block = {
    level: 'knowledge',
    tier: 'stm',
    createdAt: 0,
    believedFrom: null,
    citations: 1,
    baseWeight: 0.58,
    reinforcedAt: 3 * DAY,
  } as const;
  const curve = weightCurve(block, [{ at: 3 * DAY, weight: 0.58 }], 6 * DAY);
  const on = (day: number) => [...new Set(curve.filter(({ at }) => at === day * DAY).map(({ weight }) => weight))];
  expect([on(0), on(3), on(6)]).toEqual([[0.6], [0.3, 0.58], [0.29]]);
});
