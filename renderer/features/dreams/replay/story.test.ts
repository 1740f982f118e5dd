import { expect, test } from 'vitest';
import type { DreamEvent, Happening, Stage } from '#shared/api/dream.ts';
import { axisOf, positionAt, stageEnds } from './axis.ts';
import { layOut } from './layout.ts';
import { fateOf, resultsOf, trailOf } from './story.ts';

function event(id: number, stage: Stage, happening: Happening, entries: string, causeIds: number[] = []): DreamEvent {
  return { ...happening, id, stage, at: 0, blockIds: entries.split(' '), causeIds, proposalId: null };
}

const DRAWN: Happening = { kind: 'drawn', why: 'recent', fresh: true };
const PAIRED: Happening = { kind: 'paired', similarity: 0.7, related: true, why: 'Alike.' };
const FOUND: Happening = {
  kind: 'found',
  finding: {
    kind: 'lesson',
    text: 'Skips runs in the rain.',
    type: 'fact',
    confidence: 0.8,
    reason: 'Twice.',
    evidence: ['a', 'b'].map((blockId) => ({ blockId, quote: null })),
  },
};
const EVENTS = [
  ...['a', 'b', 'c', 'd'].map((entry, index) => event(index + 1, 'sample', DRAWN, entry)),
  event(5, 'coactivate', PAIRED, 'a b', [1, 2]),
  event(6, 'coactivate', PAIRED, 'c d', [3, 4]),
  event(7, 'reflect', { kind: 'clustered' }, 'a b', [5]),
  event(8, 'reflect', { kind: 'clustered' }, 'c d', [6]),
  event(9, 'reflect', FOUND, 'a b', [5]),
  event(10, 'bucket-write', { kind: 'staged', outcome: 'known' }, 'a b', [9]),
  event(11, 'edge-propose', { kind: 'linked', outcome: 'known', type: 'related', why: 'Alike.' }, 'c d', [6]),
];

function trails(events: DreamEvent[]) {
  return resultsOf({ events, proposals: {} }).map(({ last }) => trailOf(events, last).map(({ id }) => id));
}

test('a candidate is traced through its cluster to what was drawn, and an edge through its pair', () => {
  expect(trails(EVENTS)).toEqual([
    [1, 2, 5, 7, 9, 10],
    [3, 4, 6, 11],
  ]);
});

test('a candidate is unchecked until the bucket has been written', () => {
  const fates = (events: DreamEvent[]) => resultsOf({ events, proposals: {} }).map(fateOf);
  expect(fates(EVENTS.slice(0, 9))).toEqual(['unchecked']);
  expect(fates(EVENTS.slice(0, 10))).toEqual(['left-out']);
});

test('events whose causes are gone are still traced and laid out', () => {
  const events = EVENTS.filter(({ id }) => id !== 3);
  expect(trails(events)[1]).toEqual([4, 6, 11]);
  const coordinates = [...layOut(events).gathered.values()].flatMap(({ x, y }) => [x, y]);
  expect(coordinates.length).toBeGreaterThan(0);
  expect(coordinates.every(Number.isFinite)).toBe(true);
});

test('scrubbing onto an event makes it the current one, though all share a time', () => {
  const axis = axisOf(EVENTS);
  expect(axis.slots.map(({ left, width }) => positionAt(axis, left + width / 2))).toEqual(EVENTS.map(({ id }) => id));
  expect([positionAt(axis, -1), positionAt(axis, 2)]).toEqual([0, EVENTS.length]);
  expect(stageEnds(axis)).toEqual([4, 6, 9, 10, 11]);
});
