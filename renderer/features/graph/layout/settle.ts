import { forceCollide, forceLink, forceSimulation, forceX, forceY } from 'd3-force';
import type { Point } from '#shared/api/explore.ts';
import type { Places } from './plan.ts';

const TICKS = 90;

export interface Body {
  id: string;
  start: Point;
  pinned: boolean;
  radius: number;
  /** What draws it, and how hard along each axis. */
  anchor: Point;
  pull: Point;
}

export interface Spring {
  source: string;
  target: string;
  length: number;
  strength: number;
}

/** Lets bodies move until none overlaps another. */
export function settle(bodies: readonly Body[], springs: readonly Spring[]): Places {
  const moving = bodies.map((body) => ({
    ...body,
    ...body.start,
    ...(body.pinned && { fx: body.start.x, fy: body.start.y }),
  }));
  type Moving = (typeof moving)[number];
  const ties = forceLink<Moving, Spring>(springs.map((spring) => ({ ...spring })))
    .id((body) => body.id)
    .distance((spring) => spring.length)
    .strength((spring) => spring.strength);
  forceSimulation(moving)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / TICKS))
    .force('ties', ties)
    .force(
      'x',
      forceX<Moving>((body) => body.anchor.x).strength((body) => body.pull.x),
    )
    .force(
      'y',
      forceY<Moving>((body) => body.anchor.y).strength((body) => body.pull.y),
    )
    .force(
      'room',
      forceCollide<Moving>((body) => body.radius),
    )
    .tick(TICKS);
  return new Map(moving.map(({ id, x, y }) => [id, { x, y }]));
}
