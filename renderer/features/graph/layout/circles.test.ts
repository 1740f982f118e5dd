import { expect, test } from 'vitest';
import { circlesOf } from './circles.ts';

test('a page that comes up with every other does not draw two circles into one', () => {
  const pages = ['me', 'a', 'b', 'c', 'x', 'y', 'z', 'alone'].map((id) => ({ id }));
  const tie = (fromId: string, toId: string, shared: number) => ({ fromId, toId, shared });
  const links = [
    ...['a', 'b', 'c', 'x', 'y', 'z'].map((id) => tie('me', id, 3)),
    ...[tie('a', 'b', 4), tie('b', 'c', 4), tie('a', 'c', 4), tie('x', 'y', 4), tie('y', 'z', 4), tie('x', 'z', 4)],
  ];
  const circles = circlesOf(pages, links).map((circle) => circle.flatMap(({ id }) => (id === 'me' ? [] : id)).join(''));
  expect(circles.filter(Boolean).sort()).toEqual(['abc', 'alone', 'xyz']);
});

test('pages with no links stand alone, and no pages make no circle', () => {
  expect(circlesOf([{ id: 'a' }, { id: 'b' }], [])).toEqual([[{ id: 'a' }], [{ id: 'b' }]]);
  expect(circlesOf([], [])).toEqual([]);
});
