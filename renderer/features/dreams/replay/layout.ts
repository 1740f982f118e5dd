import {
  forceCollide,
  forceLink,
  forceManyBody,
  forceSimulation,
  forceX,
  forceY,
  type SimulationNodeDatum,
} from 'd3-force';
import { scaleLinear } from 'd3-scale';
import type { DreamEvent } from '#shared/api/dream.ts';
import { entriesOf, ofKind } from './story.ts';

export interface Point {
  x: number;
  y: number;
}

/** An entry by its id, and a finding by that of its event. */
type Key = string | number;
export type Places = ReadonlyMap<Key, Point>;

interface Body extends SimulationNodeDatum {
  id: Key;
  radius: number;
}

interface Spring {
  source: Key;
  target: Key;
  length: number;
  strength: number;
}

const TICKS = 160;
const MARGIN = 34;
/** A few entries are not stretched to fill the room. */
const MOST_ZOOM = 1.7;
const RADIUS = { entry: 12, finding: 18 } as const;
/** What belongs to no cluster keeps this far from all else, which leaves the clusters in a clearing. */
const LONER_RADIUS = 19;

/** d3-force starts from a fixed spiral and a fixed seed, so the same dream always gives the same picture. */
function settle(bodies: Body[], springs: Spring[]): Places {
  const known = new Set(bodies.map(({ id }) => id));
  const links = forceLink<Body, Spring>(springs.filter(({ source, target }) => known.has(source) && known.has(target)))
    .id(({ id }) => id)
    .distance(({ length }) => length)
    .strength(({ strength }) => strength);
  forceSimulation(bodies)
    .stop()
    .force('links', links)
    .force('apart', forceManyBody().strength(-42))
    .force(
      'room',
      forceCollide<Body>(({ radius }) => radius),
    )
    .force('across', forceX().strength(0.03))
    .force('down', forceY().strength(0.16))
    .tick(TICKS);
  return new Map(bodies.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
}

/** Where each thing is before the clusters form, and after. */
export function layOut(events: readonly DreamEvent[]): { loose: Places; gathered: Places } {
  const pairs = (related: Pick<Spring, 'length' | 'strength'>): Spring[] =>
    ofKind(events, 'paired').map(({ blockIds: [source = '', target = ''], ...pair }) => ({
      source,
      target,
      ...(pair.related ? related : { length: 60, strength: 0.02 }),
    }));
  const ids = ofKind(events, 'drawn').flatMap(({ blockIds }) => blockIds);
  const loose = settle(
    ids.map((id) => ({ id, radius: LONER_RADIUS })),
    pairs({ length: 60, strength: 0.3 }),
  );

  const clusters = ofKind(events, 'clustered').map(({ blockIds }) => blockIds);
  const findings = ofKind(events, 'found');
  const gathered = settle(
    [
      ...ids.map((id) => ({
        id,
        ...loose.get(id),
        radius: clusters.flat().includes(id) ? RADIUS.entry : LONER_RADIUS,
      })),
      ...findings.map((found) => ({ id: found.id, ...loose.get(entriesOf(found)[0] ?? ''), radius: RADIUS.finding })),
    ],
    [
      ...pairs({ length: 42, strength: 0.5 }),
      ...findings.flatMap((found) =>
        entriesOf(found).map((target) => ({ source: found.id, target, length: 28, strength: 1 })),
      ),
    ],
  );
  return { loose, gathered };
}

function fitted(values: readonly number[], room: number): (value: number) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const used = Math.max(0, Math.min(room - 2 * MARGIN, (most - least) * MOST_ZOOM));
  return scaleLinear([least, most], [(room - used) / 2, (room + used) / 2]);
}

export function fit(places: Places, width: number, height: number): Places {
  const points = [...places.values()];
  const across = fitted(
    points.map(({ x }) => x),
    width,
  );
  const down = fitted(
    points.map(({ y }) => y),
    height,
  );
  return new Map(Array.from(places, ([key, { x, y }]) => [key, { x: across(x), y: down(y) }]));
}
