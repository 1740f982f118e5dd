import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlaps, placeLabels, type Wish } from './label-places.ts';
import { wrap } from './wrap.ts';

const coordinate = fc.integer({ min: 0, max: 400 });
const nodes = fc.array(fc.record({ x: coordinate, y: coordinate, width: fc.constant(16), height: fc.constant(16) }), {
  minLength: 1,
  maxLength: 60,
  size: 'max',
});

test('no label overlaps another, and only one that insists hides a node', async () => {
  await fc.assert(
    fc.property(nodes, (boxes) => {
      const wishes = boxes.map((beside, index): Wish => ({
        beside,
        width: 90,
        height: 28,
        sides: ['below', 'right'],
        insists: index % 9 === 0,
      }));
      const labels = placeLabels(wishes, boxes);
      expect(labels.length).toBeGreaterThan(0);
      for (const label of labels) {
        expect(labels.filter(({ box }) => overlaps(box, label.box))).toEqual([label]);
        if (!label.insists) expect(boxes.filter((box) => overlaps(box, label.box))).toEqual([]);
      }
    }),
    { seed: 7, numRuns: 50 },
  );
});

test('a label breaks between words, or between characters where there are no spaces', () => {
  const fits = (line: string) => line.length <= 10;
  expect(wrap('Keeps bees', 2, fits)).toEqual(['Keeps bees']);
  expect(wrap('Keeps bees on the roof, and sells honey', 2, fits)).toEqual(['Keeps bees', 'on the…']);
  expect(wrap('我住在北京已经有十年的时间了', 2, fits)).toEqual(['我住在北京已经有十年', '的时间了']);
});
