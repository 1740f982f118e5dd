import { expect, test } from 'vitest';
import type { Point } from '#shared/api/explore.ts';
import { arrange } from './arrange.ts';
import { centreOf, type Places, type Plan, type PlanNode } from './plan.ts';

const node = (id: string, fields: Partial<PlanNode> = {}): PlanNode => ({
  ...{ id, core: false, subject: null, leaf: false, pinned: null },
  ...fields,
});
const link = (fromId: string, toId: string) => ({ fromId, toId, source: true });
const distance = (one: Point, other: Point = { x: 0, y: 0 }) => Math.hypot(one.x - other.x, one.y - other.y);
const at = (places: Places, id: string) => places.get(id) ?? { x: NaN, y: NaN };
const subject = (places: Places, name: string) =>
  [...places].filter(([id]) => id.startsWith(name)).map(([, place]) => place);
const closest = (places: Places) =>
  Math.min(
    ...[...places.values()].flatMap((one, index, all) => all.slice(0, index).map((other) => distance(one, other))),
  );

const overview: Plan = {
  kind: 'overview',
  nodes: [
    ...['me 1', 'me 2'].map((id) => node(id, { core: true })),
    ...['a', 'b', 'c', 'd'].flatMap((name) =>
      Array.from({ length: 15 }, (_, index) => node(`${name}${index}`, { subject: name })),
    ),
  ],
  links: [link('me 1', 'a0'), link('a1', 'b1'), link('c1', 'c2')],
};

test('core is in the middle, each subject keeps together, and no node lies on another', () => {
  const places = arrange(overview);
  const centres = ['a', 'b', 'c', 'd'].map((name) => ({ name, ...centreOf(subject(places, name)) }));
  expect(distance(centreOf(subject(places, 'me')))).toBeLessThan(20);
  for (const { name } of centres)
    for (const place of subject(places, name))
      expect(centres.toSorted((one, other) => distance(place, one) - distance(place, other))[0]?.name).toBe(name);
  expect(closest(places)).toBeGreaterThan(40);
});

test('a new memory joins its subject, a new subject finds room, and nothing else moves', () => {
  const before = arrange(overview);
  const pinned = overview.nodes.map((old) => ({ ...old, pinned: at(before, old.id) }));
  const fresh = [node('new', { subject: 'b' }), node('e1', { subject: 'e' }), node('e2', { subject: 'e' })];
  const after = arrange({ ...overview, nodes: [...pinned, ...fresh] });
  for (const [id, place] of before) expect(after.get(id)).toEqual(place);
  expect(distance(at(after, 'new'), centreOf(subject(before, 'b')))).toBeLessThan(170);
  expect(closest(after)).toBeGreaterThan(25);
});

test('a focus puts each step farther from the middle', () => {
  const links = [link('root', 'near'), link('root', 'other'), link('far', 'near')];
  const places = arrange({ kind: 'focus', nodes: ['root', 'near', 'other', 'far'].map((id) => node(id)), links });
  const [root = 0, near = 0, far = 0] = ['root', 'near', 'far'].map((id) => distance(at(places, id)));
  expect([root < near, near < far]).toEqual([true, true]);
});

test('a tree has its messages in one column and in order, however uneven it is', () => {
  const nodes = [node('root'), node('pair'), ...['m3', 'm1', 'm2'].map((id) => node(id, { leaf: true }))];
  const links = [link('root', 'pair'), link('root', 'm3'), link('pair', 'm1'), link('pair', 'm2')];
  const places = arrange({ kind: 'conversation', nodes, links });
  const messages = ['m1', 'm2', 'm3'].map((id) => at(places, id));
  expect(new Set(messages.map(({ x }) => x)).size).toBe(1);
  expect(messages.toSorted((one, other) => one.y - other.y)).toEqual(messages);
  expect(at(places, 'root').x).toBeLessThan(at(places, 'pair').x);
});
