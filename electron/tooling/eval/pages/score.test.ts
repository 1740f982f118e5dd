import { expect, test } from 'vitest';
import { meetsTargets, score } from './score.ts';

const WANTED = [
  { label: 'brother', called: /sam/i, own: /coeliac/ },
  { label: 'manager', called: /sam/i, own: /report/ },
];
const page = (name, ...texts) => ({ name, otherNames: [], lines: texts.map((text) => ({ text })) });
const [brother, manager] = [page('Sam', 'coeliac'), page('Sam', 'report')];

test.each([
  ['two pages', [brother, manager], { right: 2, found: 2, joined: 0 }, true],
  ['one page for both', [page('Sam', 'coeliac', 'report')], { found: 1, joined: 1 }, false],
  ['a second page for one', [brother, brother, manager], { made: 3, right: 2 }, false],
  ['a common word', [brother, manager, page('Thanks')], { made: 3, right: 2 }, false],
  ['no pages', [], { found: 0 }, false],
])('%s', (_, made, expected, passes) => {
  const { tally } = score(made, WANTED);
  expect(tally).toMatchObject(expected);
  expect(meetsTargets(tally)).toBe(passes);
});
