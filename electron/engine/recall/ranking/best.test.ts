import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Best } from './best.ts';

test('it keeps what a full sort would put first, and of equals the newer', async () => {
  const offers = fc.uniqueArray(fc.tuple(fc.nat(200), fc.integer({ min: -5, max: 5 })), {
    selector: ([seq]) => seq,
    size: 'medium',
  });
  const property = fc.property(offers, fc.integer({ min: 1, max: 20 }), (all, size) => {
    const best = new Best(size);
    for (const [seq, score] of all) best.offer(seq, score);
    const sorted = all.toSorted((a, b) => b[1] - a[1] || b[0] - a[0]).map(([seq]) => seq);
    expect(best.seqs()).toEqual(sorted.slice(0, size));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
