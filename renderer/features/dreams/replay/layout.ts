import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { scaleLinear } from 'd3-scale';
import type { DreamEvent } from '#shared/api/dream.ts';
import { entriesOf, type EventOf, ofKind } from './story.ts';

export interface Point {
  x: number;
  y: number;
}

/** An entry by its id, and a cluster or a finding by that of its event. */
type Key = string | number;
type Places = ReadonlyMap<Key, Point>;

interface Body extends Partial<Point> {
  id: Key;
  radius: number;
}

interface Spring {
  source: Key;
  target: Key;
  strength: number;
}

const TICKS = 160;
const MARGIN = 32;
/** A few entries are not stretched to fill the room. */
const MOST_ZOOM = 1.5;
const ENTRY_RADIUS = 18;
const SPRING = { length: 60, related: 0.3, passedOver: 0.02 } as const;
const RING = { least: 36, perEntry: 5.5, perFinding: 30, clearing: 26 } as const;

export function middleOf(points: readonly Point[]): Point {
  const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean('x'), y: mean('y') };
}

/** d3-force starts from a fixed spiral and a fixed seed, so the same dream always gives the same picture. */
function settle(bodies: Body[], springs: Spring[]): Map<Key, Point> {
  const known = new Set(bodies.map(({ id }) => id));
  const links = forceLink<Body, Spring>(springs.filter(({ source, target }) => known.has(source) && known.has(target)))
    .id(({ id }) => id)
    .distance(SPRING.length)
    .strength(({ strength }) => strength);
  const room = forceCollide<Body>(({ radius }) => radius).iterations(2);
  forceSimulation(bodies)
    .stop()
    .force('links', links)
    .force('apart', forceManyBody().strength(-36))
    .force('room', room)
    .force('across', forceX().strength(0.03))
    .force('down', forceY().strength(0.16))
    .tick(TICKS);
  return new Map(bodies.map(({ id, x = 0, y = 0 }) => [id, { x, y }]));
}

interface Ring {
  body: Body;
  /** From the ring's middle. */
  offsets: [Key, Point][];
}

/** A cluster's entries go round its findings, in the order in which they lay, so that few cross as they gather. */
function ringOf({ id, blockIds }: EventOf<'clustered'>, found: readonly EventOf<'found'>[], loose: Places): Ring {
  const members = blockIds.map((key) => ({ key, x: 0, y: 0, ...loose.get(key) }));
  const middle = middleOf(members);
  const around = members
    .map(({ key, x, y }) => ({ key, angle: Math.atan2(y - middle.y, x - middle.x) }))
    .sort((a, b) => a.angle - b.angle);
  const findings = found.filter((finding) => blockIds.includes(entriesOf(finding)[0] ?? ''));
  const radius = Math.max(RING.least, members.length * RING.perEntry, ((findings.length + 1) * RING.perFinding) / 2);
  return {
    body: { id, ...middle, radius: radius + RING.clearing },
    offsets: [
      ...around.map(({ key }, index): [Key, Point] => {
        const angle = (around[0]?.angle ?? 0) + (index / around.length) * 2 * Math.PI;
        return [key, { x: radius * Math.cos(angle), y: radius * Math.sin(angle) }];
      }),
      ...findings.map((finding, index): [Key, Point] => [
        finding.id,
        { x: (index - (findings.length - 1) / 2) * RING.perFinding, y: 0 },
      ]),
    ],
  };
}

/** Where each thing is before the clusters form, and after. */
export function layOut(events: readonly DreamEvent[]): { loose: Places; gathered: Places } {
  const ids = ofKind(events, 'drawn').flatMap(({ blockIds }) => blockIds);
  const loose = settle(
    ids.map((id) => ({ id, radius: ENTRY_RADIUS })),
    ofKind(events, 'paired').map(({ blockIds: [source = '', target = ''], related }) => ({
      source,
      target,
      strength: related ? SPRING.related : SPRING.passedOver,
    })),
  );

  const rings = ofKind(events, 'clustered').map((cluster) => ringOf(cluster, ofKind(events, 'found'), loose));
  const ringed = new Set(rings.flatMap(({ offsets }) => offsets.map(([key]) => key)));
  const loners = ids.filter((id) => !ringed.has(id)).map((id) => ({ id, ...loose.get(id), radius: ENTRY_RADIUS }));
  const gathered = settle([...rings.map(({ body }) => body), ...loners], []);
  for (const { body, offsets } of rings) {
    const { x = 0, y = 0 } = body;
    for (const [key, offset] of offsets) gathered.set(key, { x: x + offset.x, y: y + offset.y });
  }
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
