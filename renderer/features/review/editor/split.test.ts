import { expect, test } from 'vitest';
import { splitText } from './split.ts';

test.each([
  ['Keeps bees and goats. Plays cello.', ['Keeps bees and goats.', 'Plays cello.']],
  ['Keeps bees, and plays cello.', ['Keeps bees.', 'Plays cello.']],
  ['我养蜜蜂。我拉大提琴。', ['我养蜜蜂。', '我拉大提琴。']],
  ['Uses v3.1.4.', ['Uses v3.1.4.', '']],
])('“%s” is split at its likeliest seam', (text, parts) => {
  expect(splitText(text)).toEqual(parts);
});
