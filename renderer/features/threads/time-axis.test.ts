import { expect, test } from 'vitest';
import { HOUR, SECOND } from '#shared/time.ts';
import { timeAxis } from './time-axis.ts';

const run = (startedAt: number, endedAt: number | null) => ({ threadId: 't', startedAt, endedAt });

test('runs that overlap share one even scale', () => {
  const { place, stretches } = timeAxis([run(2000, 10_000), run(0, 4000)], HOUR);
  expect(stretches).toEqual([{ from: 0, until: 10_000 }]);
  expect(place(2500)).toBeCloseTo(0.25);
});

test('an hour of silence takes less room than a second of work', () => {
  const { place } = timeAxis([run(0, SECOND), run(HOUR, HOUR + SECOND)], 2 * HOUR);
  expect(place(HOUR) - place(SECOND)).toBeLessThan(place(SECOND) / 10);
  expect(place(HOUR + SECOND)).toBeCloseTo(1);
});

test('a run that has not ended reaches to now', () => {
  expect(timeAxis([run(0, null)], 8000).place(2000)).toBeCloseTo(0.25);
});
