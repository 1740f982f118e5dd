import { expect, test } from 'vitest';
import type { Mark } from '../picture.ts';
import { chooseLabels } from './labels.ts';

const BLANK = { subject: null, diameter: 30, strength: 1, hollow: false, retired: false, importance: 1 };

function nodeAt(x: number, y: number): Mark {
  const level = x === 0 && y === 0 ? 'core' : 'knowledge';
  return { ...BLANK, id: `${x} ${y}`, title: level, token: '--text', level, x, y };
}

test('core is named however crowded it is', () => {
  const steps = [-60, -30, 0, 30, 60];
  const marks = steps.flatMap((x) => steps.map((y) => nodeAt(x, y)));
  const labels = chooseLabels({
    ...{ kind: 'overview', marks, links: [], zoom: 1, rowRoom: 0 },
    ...{ selected: [], pointed: [], lit: null, near: new Set() },
    typeset: () => ({ width: 100, height: 28, stamp: () => undefined }),
  });
  expect(labels.map(({ beside }) => beside)).toContainEqual(expect.objectContaining({ x: 0, y: 0 }));
});
