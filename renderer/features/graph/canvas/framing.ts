import type { Point } from '#shared/api/explore.ts';
import { isTree, type Picture } from '../picture.ts';

export const ZOOM = { least: 0.08, most: 4, mostFitted: 1.2, leastForTree: 0.35 } as const;
/** In pixels, for labels and for the controls that lie over the canvas. */
const MARGIN = { x: 140, top: 56, bottom: 84, rows: 390 } as const;

/** In steps, so that a text is not set again for each pixel of a pan. */
const ROWS = { least: 120, step: 40, gap: 28 } as const;

/** The width that the text of a tree's messages can take before it meets the edge of the view. */
export function roomForRows(points: readonly Point[], view: { x: number; zoom: number; width: number }): number {
  const left = Math.max(...points.map(({ x }) => x)) * view.zoom + view.x + ROWS.gap;
  return Math.max(ROWS.least, Math.floor((view.width - left) / ROWS.step) * ROWS.step);
}

/** The zoom and pan that show all of these points. A tree too long to read whole is shown from its root. */
export function framingOf(
  kind: Picture['kind'],
  points: readonly Point[],
  width: number,
  height: number,
): { zoom: number; pan: Point } {
  const extent = (axis: keyof Point): { middle: number; length: number } => {
    const values = points.map((point) => point[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, length: most - least };
  };
  const [across, down] = [extent('x'), extent('y')];
  const right = isTree(kind) ? Math.min(MARGIN.rows, width * 0.4) : MARGIN.x;
  const room = { x: Math.max(1, width - MARGIN.x - right), y: Math.max(1, height - MARGIN.top - MARGIN.bottom) };
  const tallest = room.y / down.length;
  const fitting = Math.min(room.x / across.length, isTree(kind) ? Math.max(tallest, ZOOM.leastForTree) : tallest);
  const zoom = Math.max(ZOOM.least, Math.min(ZOOM.mostFitted, fitting));
  const middle = zoom > tallest && points[0] ? points[0].y : down.middle;
  return { zoom, pan: { x: MARGIN.x + room.x / 2 - across.middle * zoom, y: MARGIN.top + room.y / 2 - middle * zoom } };
}
