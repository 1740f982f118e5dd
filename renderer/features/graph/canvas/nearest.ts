import type { Point } from '#shared/api/explore.ts';

/** A step to the side costs this many steps ahead. */
const SIDEWAYS_COST = 2.5;

/** The point that an arrow key should move to. */
export function nearestToward<Spot extends Point>(spots: readonly Spot[], from: Point, way: Point): Spot | undefined {
  const costed = spots.flatMap((spot) => {
    const [x, y] = [spot.x - from.x, spot.y - from.y];
    const ahead = x * way.x + y * way.y;
    return ahead > 0 ? { spot, cost: ahead + Math.abs(x * way.y - y * way.x) * SIDEWAYS_COST } : [];
  });
  return costed.sort((one, other) => one.cost - other.cost)[0]?.spot;
}
