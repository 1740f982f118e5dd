import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { wordChanges } from './word-changes.ts';

test('a reworded phrase is one change', () => {
  expect(wordChanges('I keep bees at home.', 'I grow red beans at home.')).toEqual([
    'I ',
    { removed: 'keep bees ', added: 'grow red beans ' },
    'at home.',
  ]);
});

test('both texts can be read back from the changes', async () => {
  const text = fc.array(fc.constantFrom('bee', 'hive', ' ', ' ', '.', '\n')).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(text, text, (before, after) => {
      const read = (side: 'removed' | 'added') =>
        wordChanges(before, after)
          .map((stretch) => (typeof stretch === 'string' ? stretch : stretch[side]))
          .join('');
      expect([read('removed'), read('added')]).toEqual([before, after]);
    }),
    { seed: 7 },
  );
});
