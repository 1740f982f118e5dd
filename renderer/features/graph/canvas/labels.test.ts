import { expect, test } from 'vitest';
import type { PlacedNode } from '../picture.ts';
import { chooseLabels } from './labels.ts';

const BLANK = {
  ...({ tier: 'ltm', type: 'fact', status: 'active', createdAt: 0, weight: 1, citations: 0, depth: 0 } as const),
  ...{ scope: null, threadId: null, role: null, speaker: null, conversation: null, subject: null, position: null },
};

function nodeAt(x: number, y: number): PlacedNode {
  const level = x === 0 && y === 0 ? 'core' : 'knowledge';
  return { ...BLANK, id: `${x} ${y}`, preview: level, level, x, y };
}

test('core is named however crowded it is', () => {
  const steps = [-60, -30, 0, 30, 60];
  const nodes = steps.flatMap((x) => steps.map((y) => nodeAt(x, y)));
  const labels = chooseLabels({
    ...{ kind: 'overview', framing: '', nodes, links: [], zoom: 1, rowRoom: 0 },
    ...{ selected: [], pointed: [], lit: null, near: new Set() },
    typeset: () => ({ width: 100, height: 28, stamp: () => undefined }),
  });
  expect(labels.map(({ beside }) => beside)).toContainEqual(expect.objectContaining({ x: 0, y: 0 }));
});
