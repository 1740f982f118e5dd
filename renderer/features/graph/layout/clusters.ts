import type { Point } from '#shared/api/explore.ts';
import { centreOf, neighboursIn, type Places, type Plan, type PlanNode, spiral } from './plan.ts';
import { type Body, settle, type Spring } from './settle.ts';

const ORIGIN = { x: 0, y: 0 };
const ROOM = { node: 26, core: 58, between: 36 } as const;
/** Wider than tall, as a window and a line of text are. */
const INWARD = { x: 0.06, y: 0.14 };
const GATHER = { x: 0.09, y: 0.12 };
const CORE = 'core';

function groupOf({ id, core, subject }: PlanNode): string {
  if (core) return CORE;
  return subject === null ? `alone ${id}` : `subject ${subject}`;
}

function roomOf({ core, room }: PlanNode): number {
  return room ?? (core ? ROOM.core : ROOM.node);
}

function springsBetween(plan: Plan, radii: Map<string, number>): Spring[] {
  const groups = new Map(plan.nodes.map((node) => [node.id, groupOf(node)]));
  const pairs = plan.links.map(({ fromId, toId }) => [fromId, toId].map((id) => groups.get(id) ?? '').sort());
  return [...Map.groupBy(pairs, (pair) => JSON.stringify(pair)).values()].flatMap((same) => {
    const [source, target] = same[0] ?? [];
    if (source === undefined || target === undefined || source === target) return [];
    const length = (radii.get(source) ?? 0) + (radii.get(target) ?? 0);
    return { source, target, length, strength: Math.min(0.5, same.length * 0.08) };
  });
}

/** Each group as one disc, packed around core. A group that is on the map already stays where it is. */
function placeGroups(plan: Plan, groups: Map<string, PlanNode[]>): Places {
  const largestFirst = [...groups].sort(([, one], [, other]) => other.length - one.length);
  const discs = largestFirst.map(([id, members], index): Body => {
    const pins = members.flatMap(({ pinned }) => pinned ?? []);
    const filled = 1.25 * Math.hypot(...members.map(roomOf));
    const free = id === CORE ? ORIGIN : spiral(ORIGIN, index + 1, 240);
    return {
      id,
      start: pins.length > 0 && id !== CORE ? centreOf(pins) : free,
      pinned: pins.length > 0 || id === CORE,
      radius: filled + (members.length > 1 ? ROOM.between : ROOM.node),
      anchor: ORIGIN,
      pull: INWARD,
    };
  });
  return settle(discs, springsBetween(plan, new Map(discs.map(({ id, radius }) => [id, radius]))));
}

/** The overview: core in the middle, and a cluster for each subject around it. */
export function clusters(plan: Plan): Places {
  const groups = Map.groupBy(plan.nodes, groupOf);
  const centres = placeGroups(plan, groups);
  const nodes = new Map(plan.nodes.map((node) => [node.id, node]));
  const neighbours = neighboursIn(plan);

  function anchorOf(node: PlanNode, group: string): Point {
    const beside = (neighbours.get(node.id) ?? []).flatMap((id) => nodes.get(id)?.pinned ?? []);
    const alone = !node.core && node.subject === null;
    return (alone ? beside[0] : undefined) ?? centres.get(group) ?? ORIGIN;
  }

  const bodies = [...groups].flatMap(([group, members]) =>
    members.map((node, index): Body => {
      const anchor = anchorOf(node, group);
      const start = node.pinned ?? spiral(anchor, index, roomOf(node) * 1.3);
      return { id: node.id, start, pinned: node.pinned !== null, radius: roomOf(node), anchor, pull: GATHER };
    }),
  );
  const springs = plan.links.flatMap(({ fromId, toId }): Spring[] => {
    const [from, to] = [nodes.get(fromId), nodes.get(toId)];
    if (!from || !to) return [];
    const busiest = Math.max(neighbours.get(fromId)?.length ?? 1, neighbours.get(toId)?.length ?? 1);
    const strength = groupOf(from) === groupOf(to) ? 0.6 / Math.sqrt(busiest) : 0.008;
    return [{ source: fromId, target: toId, length: roomOf(from) + roomOf(to) + ROOM.node, strength }];
  });
  return settle(bodies, springs);
}
