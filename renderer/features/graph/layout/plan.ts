import type { Point } from '#shared/api/explore.ts';
import type { View } from '../atlas.ts';

export interface PlanNode {
  id: string;
  core: boolean;
  subject: string | null;
  /** A message is at the foot of a tree, however few episodes stand above it. */
  leaf: boolean;
  /** The radius that it needs, where that is more than a memory's. */
  room?: number | undefined;
  /** Where it must stay. */
  pinned: Point | null;
}

/** What the layout is asked. Nodes come nearest first, so a node's parent is before it. */
export interface Plan {
  kind: View['kind'];
  nodes: PlanNode[];
  links: { fromId: string; toId: string; source: boolean }[];
}

export type Places = Map<string, Point>;

export function neighboursIn({ links }: Plan): Map<string, string[]> {
  const neighbours = new Map<string, string[]>();
  const add = (id: string, other: string): unknown =>
    neighbours
      .set(id, neighbours.get(id) ?? [])
      .get(id)
      ?.push(other);
  for (const { fromId, toId } of links) {
    add(fromId, toId);
    add(toId, fromId);
  }
  return neighbours;
}

export function centreOf(points: readonly Point[]): Point {
  const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean('x'), y: mean('y') };
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A sunflower's spiral: evenly spread, and the same every time. */
export function spiral(around: Point, index: number, spacing: number): Point {
  const radius = spacing * Math.sqrt(index + 0.5);
  return {
    x: around.x + radius * Math.cos(index * GOLDEN_ANGLE),
    y: around.y + radius * Math.sin(index * GOLDEN_ANGLE),
  };
}
