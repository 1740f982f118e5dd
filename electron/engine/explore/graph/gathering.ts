import type { Point } from '#shared/api/explore.ts';

/** On the map, neighbours in a cluster are nearer than this, and clusters are further apart. */
const NEAR = 110;

interface Placed<Member> {
  member: Member;
  place: Point;
}

/** Those that can be reached from one another in short steps. */
function patchesOf<Member>(placed: readonly Placed<Member>[]): Member[][] {
  const left = new Set(placed);
  const patches: Member[][] = [];
  for (const first of left) {
    left.delete(first);
    const patch = [first];
    for (const { place } of patch)
      for (const other of left)
        if (Math.hypot(other.place.x - place.x, other.place.y - place.y) < NEAR) {
          left.delete(other);
          patch.push(other);
        }
    patches.push(patch.map(({ member }) => member));
  }
  return patches;
}

/**
 * Places are kept while groups change, as when vectors arrive. A name must stand over what it names, so the members of
 * groups that are scattered are grouped again by where they lie. One with no place yet follows the first of its group that has.
 */
export function gathered<Member>(groups: readonly Member[][], placeOf: (member: Member) => Point | null): Member[][] {
  const placedIn = (group: readonly Member[]): Placed<Member>[] =>
    group.flatMap((member) => {
      const place = placeOf(member);
      return place ? { member, place } : [];
    });
  const { whole = [], scattered = [] } = Object.groupBy(groups, (group) =>
    patchesOf(placedIn(group)).length > 1 ? 'scattered' : 'whole',
  );
  const followers = new Map(
    scattered.map((group) => [placedIn(group)[0]?.member, group.filter((member) => !placeOf(member))]),
  );
  const patches = patchesOf(scattered.flatMap(placedIn));
  return [...whole, ...patches.map((patch) => patch.flatMap((member) => [member, ...(followers.get(member) ?? [])]))];
}
