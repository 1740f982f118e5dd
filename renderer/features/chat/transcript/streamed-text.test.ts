import { expect, test } from 'vitest';
import { hear, type Heard, textSoFar } from './streamed-text.ts';

const heardOf = (...deltas: [number, string][]) =>
  deltas.reduce<Heard | null>((heard, [offset, text]) => hear(heard, { offset, text }), null);

test('deltas add up to the reply', () => {
  expect(textSoFar('', heardOf([0, 'Good '], [5, 'morning']))).toBe('Good morning');
});

test('a window that joins midway completes the reply from what it fetched', () => {
  expect(textSoFar('Good mor', heardOf([5, 'morn'], [9, 'ing']))).toBe('Good morning');
});

test('words after a gap wait until the gap has been fetched', () => {
  expect(textSoFar('Go', heardOf([5, 'morning']))).toBe('Go');
});

test('an offset that goes back discards the rest', () => {
  expect(textSoFar('Good morning', heardOf([0, 'Good morning'], [5, 'day']))).toBe('Good day');
});
