import { expect, test } from 'vitest';
import { splitText } from './split.ts';

test.each([
  ['Keeps bees and goats. Plays cello.', ['Keeps bees and goats.', 'Plays cello.']],
  ['Keeps bees, and plays cello.', ['Keeps bees.', 'Plays cello.']],
  ['我养蜜蜂。我拉大提琴。', ['我养蜜蜂。', '我拉大提琴。']],
  ['Sees Dr. Okafor on Fridays. Plays cello.', ['Sees Dr. Okafor on Fridays.', 'Plays cello.']],
  ['Reads J. R. Hale, e.g. on trains, and rows.', ['Reads J. R. Hale, e.g. on trains.', 'Rows.']],
  ['Moved to St. Ives on Jan. 5.', ['Moved to St. Ives on Jan. 5.', '']],
  ['Sells jam, wax etc. at fairs. Rows.', ['Sells jam, wax etc. at fairs.', 'Rows.']],
  ['The van is Ana’s. Rows.', ['The van is Ana’s.', 'Rows.']],
  ['Uses v3.1.4.', ['Uses v3.1.4.', '']],
])('“%s” is split at its likeliest seam', (text, parts) => {
  expect(splitText(text)).toEqual(parts);
});
