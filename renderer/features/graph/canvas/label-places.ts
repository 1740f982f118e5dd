import type { Point } from '#shared/api/explore.ts';

export interface Box extends Point {
  width: number;
  height: number;
}

export type Side = 'above' | 'below' | 'left' | 'right' | 'over';

export interface Wish {
  /** What it stands beside. */
  beside: Box;
  width: number;
  height: number;
  /** In order of preference. */
  sides: readonly Side[];
  /** It may hide a node, though never another label. */
  insists: boolean;
}

const GAP = 3;

export function overlaps(one: Box, other: Box, margin = 0): boolean {
  return (
    Math.abs(one.x - other.x) * 2 < one.width + other.width + margin * 2 &&
    Math.abs(one.y - other.y) * 2 < one.height + other.height + margin * 2
  );
}

function boxAt({ beside, width, height }: Wish, side: Side): Box {
  const across = { left: -1, right: 1, above: 0, below: 0, over: 0 }[side];
  const down = { above: -1, below: 1, left: 0, right: 0, over: 0 }[side];
  return {
    x: beside.x + across * ((beside.width + width) / 2 + GAP * 2),
    y: beside.y + down * ((beside.height + height) / 2 + GAP),
    width,
    height,
  };
}

/** Grants wishes in their order, each on the first side that is free. A box is given by its middle. */
export function placeLabels<Wished extends Wish>(
  wishes: readonly Wished[],
  nodes: readonly Box[],
): (Wished & { box: Box; side: Side })[] {
  const placed: (Wished & { box: Box; side: Side })[] = [];
  for (const wish of wishes) {
    const free = wish.sides
      .map((side) => ({ side, box: boxAt(wish, side) }))
      .filter(({ box }) => !placed.some((label) => overlaps(box, label.box, GAP)));
    const clear = free.find(({ box }) => !nodes.some((node) => overlaps(box, node)));
    const chosen = clear ?? (wish.insists ? free[0] : undefined);
    if (chosen) placed.push({ ...wish, ...chosen });
  }
  return placed;
}
