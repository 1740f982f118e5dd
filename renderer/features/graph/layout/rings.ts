import { neighboursIn, type Places, type Plan } from './plan.ts';
import { settle } from './settle.ts';

const RING = { gap: 170, perNode: 64, room: 28, stretch: 1.45 } as const;

interface Branch {
  id: string;
  depth: number;
  children: Branch[];
}

/** Each node hangs from its first neighbour that is nearer the middle. */
function spanningTree(plan: Plan): Branch[] {
  const neighbours = neighboursIn(plan);
  const branches = new Map<string, Branch>();
  for (const { id } of plan.nodes) {
    const known = (neighbours.get(id) ?? []).flatMap((other) => branches.get(other) ?? []);
    const [parent = branches.values().next().value] = known.sort((one, other) => one.depth - other.depth);
    const branch = { id, depth: parent ? parent.depth + 1 : 0, children: [] };
    parent?.children.push(branch);
    branches.set(id, branch);
  }
  return [...branches.values()];
}

function breadthOf({ children }: Branch): number {
  return Math.max(
    1,
    children.reduce((sum, child) => sum + breadthOf(child), 0),
  );
}

/** A focus: one node in the middle, and a ring for each step away, with a wedge for each branch. */
export function rings(plan: Plan): Places {
  const branches = spanningTree(plan);
  const radii: number[] = [];
  for (const [depth, ring] of [...Map.groupBy(branches, (branch) => branch.depth)].sort(
    ([one], [other]) => one - other,
  )) {
    // A crowded ring becomes a band, or it would be far too wide to see.
    const needed = (Math.min(ring.length, 12 * Math.sqrt(ring.length)) * RING.perNode) / (2 * Math.PI * RING.stretch);
    radii[depth] = depth === 0 ? 0 : Math.max((radii[depth - 1] ?? 0) + RING.gap, needed);
  }

  const ideal: Places = new Map();
  function spread(branch: Branch, from: number, wedge: number): void {
    const [radius, angle] = [radii[branch.depth] ?? 0, from + wedge / 2];
    ideal.set(branch.id, { x: radius * RING.stretch * Math.cos(angle), y: radius * Math.sin(angle) });
    const shares = branch.children.map((child) => ({ child, share: Math.sqrt(breadthOf(child)) }));
    const whole = shares.reduce((sum, { share }) => sum + share, 0);
    let start = from;
    for (const { child, share } of shares) {
      spread(child, start, (wedge * share) / whole);
      start += (wedge * share) / whole;
    }
  }
  if (branches[0]) spread(branches[0], -Math.PI / 3, 2 * Math.PI);

  const nodes = new Map(plan.nodes.map((node) => [node.id, node]));
  const bodies = [...ideal].map(([id, anchor]) => {
    const { pinned: pin, room = RING.room } = nodes.get(id) ?? {};
    return { id, anchor, start: pin ?? anchor, pinned: Boolean(pin), radius: room, pull: { x: 0.2, y: 0.2 } };
  });
  return settle(bodies, []);
}
