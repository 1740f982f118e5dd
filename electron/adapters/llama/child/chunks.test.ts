import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf } from './chunks.ts';

const characters = (text: string) => Array.from(text);
const chunk = (text: string, limit: number) => [...chunksOf(text, characters, limit)].map((tokens) => tokens.join(''));

test('chunks break between sentences, and a short one is carried over', () => {
  expect(chunk('A first long sentence. Yes. A second long sentence.', 30)).toEqual([
    'A first long sentence. Yes.',
    ' Yes. A second long sentence.',
  ]);
});

test('no chunk is over the limit, and nothing is lost or reordered', async () => {
  const unit = fc.constantFrom('a', 'bc ', '. ', '\n', '茶。', '🙂', 'x'.repeat(2100));
  const property = fc.property(fc.array(unit, { maxLength: 40 }), fc.integer({ min: 5, max: 300 }), (units, limit) => {
    const text = `start${units.join('')}`;
    const chunks = [...chunksOf(text, characters, limit)];
    expect(chunks.every(({ length }) => length > 0 && length <= limit)).toBe(true);
    const all = chunks.flat();
    let at = 0;
    expect(characters(text).every((wanted) => (at = all.indexOf(wanted, at) + 1) > 0)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});
