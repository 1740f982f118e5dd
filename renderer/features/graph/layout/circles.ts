import type { PagesMap } from '#shared/api/pages.ts';

const MOST_ROUNDS = 10;

/**
 * Pages that come up together, each circle in the order given. A page moves to the circle with which it shares most
 * beyond what chance would give (modularity), so one that comes up with everything does not draw all into one.
 */
export function circlesOf<Page extends { id: string }>(pages: readonly Page[], links: PagesMap['links']): Page[][] {
  const ends = links.flatMap(({ fromId, toId, shared }) => [
    { id: fromId, other: toId, shared },
    { id: toId, other: fromId, shared },
  ]);
  const sum = (some: typeof ends): number => some.reduce((total, { shared }) => total + shared, 0);
  const ties = Map.groupBy(ends, ({ id }) => id);
  const whole = sum(ends);
  const circleOf = new Map([...ties.keys()].map((id) => [id, id]));
  const weights = new Map([...ties].map(([id, own]) => [id, sum(own)]));
  const circle = (id: string): string => circleOf.get(id) ?? id;
  const weigh = (name: string, by: number): unknown => weights.set(name, (weights.get(name) ?? 0) + by);

  for (let round = 0, moved = true; moved && round < MOST_ROUNDS; round++) {
    moved = false;
    for (const [id, own] of ties) {
      const [weight, before] = [sum(own), circle(id)];
      const near = Map.groupBy(own, ({ other }) => circle(other));
      weigh(before, -weight);
      const gain = (name: string): number => sum(near.get(name) ?? []) - (weight * (weights.get(name) ?? 0)) / whole;
      const best = [...near.keys()].reduce((one, other) => (gain(other) > gain(one) ? other : one), before);
      weigh(best, weight);
      circleOf.set(id, best);
      moved ||= best !== before;
    }
  }
  return [...Map.groupBy(pages, ({ id }) => circle(id)).values()];
}
