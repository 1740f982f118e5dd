import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunkwise } from './chunk-memo.ts';

test('remembering a translation never changes it, whether it is empty, short or longer than its chunk', async () => {
  const translate = (chunk: string) => `<${chunk}>`.repeat(chunk.length % 4);
  const translated = chunkwise(translate);
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', 'b', 'é', '茶', '🎻'), minLength: 1 }));
  const property = fc.property(chunks, fc.constantFrom(' ', '\n', ' \t '), (list, gap) => {
    expect(translated([...list, ...list].join(gap))).toBe(` ${[...list, ...list].map(translate).join('')}`);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
