import { expect, test } from 'vitest';
import { readNumber } from './numbers.ts';

test.each(['1000', '1,000', '1.000', '1 000', '1\u202f000', '1’000', ' +1000 ', '１０００', '1e3', '1,000.00'])(
  '“%s” is a thousand',
  (text) => expect(readNumber(text, { whole: true })).toEqual({ value: 1000 }),
);

test.each([
  ['0,5', 0.5],
  [',5', 0.5],
  ['0,125', 0.125],
  ['1.125', 1.125],
  ['−2,50', -2.5],
  ['1.234,5', 1234.5],
  ['1,234.5', 1234.5],
  ['1,000,000', 1_000_000],
  ['1,00,000', 100_000],
])('“%s” is %d', (text, value) => expect(readNumber(text, { whole: false })).toEqual({ value }));

test.each(['', '-', ',', '1,2,3', '1 0', '1,000,5', '0x10', 'Infinity', '5 days'])('“%s” is no number', (text) =>
  expect(readNumber(text, { whole: false })).toEqual({ problem: 'Use a number.' }),
);

test('one that could be read in two ways is refused with both', () => {
  expect(readNumber('1,500', { whole: false })).toEqual({ problem: '1,500 could be 1500 or 1.5. Write one of those.' });
});
