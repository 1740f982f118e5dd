import { expect, test } from 'vitest';
import { claimOf, mayTranslate } from './claim.ts';

test.each([
  ['Gioco a scacchi ogni domenica.', 'I play chess every Sunday.', true],
  ['我每天早上喝绿茶。', 'I drink green tea every morning.', true],
  ['Jag dricker inte kaffe.', 'I do not drink coffee.', true],
  ['Jag dricker inte kaffe.', 'I drink coffee.', false],
  ['Plays chess on Sundays.', 'Plays chess on Saturdays.', false],
  ['I am fond of my cat.', 'I love my dog.', false],
])('by their words, may "%s" be a translation of "%s"? %s', (one, other, may) => {
  expect([mayTranslate(claimOf(one), claimOf(other)), mayTranslate(claimOf(other), claimOf(one))]).toEqual([may, may]);
});
