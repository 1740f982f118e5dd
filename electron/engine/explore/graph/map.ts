import {
  type Graph,
  GRAPH_NODES,
  type GraphLink,
  type MapNode,
  type MapQuery,
  type MemoryMap,
} from '#shared/api/explore.ts';
import {
  earliestAt,
  edgesAmong,
  getThread,
  type Lens,
  neighboursOf,
  passingAmong,
  placeOf,
  rootsOf,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { distinct, nodeOf, sourcesAmong } from './nodes.ts';
import { guests, linksToConversations, onMap, overview } from './overview.ts';
import { subjectsOnMap } from './subjects-on-map.ts';
import { descent, EVERY_WAY, walk } from './walk.ts';

const NEIGHBOURS_PER_EXPANSION = 50;

interface Picked {
  nodes: MapNode[];
  omitted: number;
}

function widen(ctx: Context, picked: Picked, visitors: MapNode[], expanded: readonly string[], lens: Lens): Picked {
  const nodes = new Map(picked.nodes.map((node) => [node.id, node]));
  let { omitted } = picked;
  for (const visitor of visitors) if (!nodes.has(visitor.id)) nodes.set(visitor.id, visitor);
  for (const id of expanded) {
    const parent = nodes.get(id);
    if (!parent) continue;
    const beyond = neighboursOf(ctx, [id], EVERY_WAY, lens).filter((other) => !nodes.has(other));
    const visible = passingAmong(ctx, beyond, lens);
    const taken = visible.slice(0, Math.max(0, Math.min(NEIGHBOURS_PER_EXPANSION, GRAPH_NODES.most - nodes.size)));
    for (const other of taken) nodes.set(other, onMap(nodeOf(ctx, other, parent.depth + 1, lens)));
    omitted += visible.length - taken.length;
  }
  return { nodes: [...nodes.values()], omitted };
}

function linksAmong(ctx: Context, nodes: readonly MapNode[], lens: Lens): GraphLink[] {
  const ids = nodes.map((node) => node.id);
  return distinct([...edgesAmong(ctx, ids, lens), ...sourcesAmong(ctx, ids), ...linksToConversations(ctx, nodes)]);
}

function wholeMap(ctx: Context, { limit, including, expanded }: MapQuery, lens: Lens): Graph<MapNode> {
  const picked = overview(ctx, lens, limit);
  const { nodes, omitted } = widen(ctx, picked, guests(ctx, including, lens), expanded, lens);
  const links = linksAmong(ctx, nodes, lens);
  const placed = nodes.map((node) => ({ ...node, position: placeOf(ctx, lens.audience, node.id) ?? null }));
  // Visitors come last, and belong to no subject.
  const subjects = subjectsOnMap(ctx, placed.slice(0, picked.nodes.length), links);
  return { nodes: placed.map((node) => ({ ...node, subject: subjects.get(node.id) ?? null })), links, omitted };
}

function graphFor(ctx: Context, query: MapQuery): Graph<MapNode> {
  const { view, filter, asOf, limit, expanded } = query;
  const lens = { audience: THE_USER, filter, asOf };
  if (view.kind === 'overview') return wholeMap(ctx, query, lens);
  if (view.kind === 'focus') {
    const around = walk(ctx, [view.id], { ways: EVERY_WAY, depth: view.depth, limit, lens });
    const { nodes, omitted } = widen(ctx, { ...around, nodes: around.nodes.map(onMap) }, [], expanded, lens);
    return { nodes, links: linksAmong(ctx, nodes, lens), omitted };
  }
  // A filter would cut a tree in the middle.
  const unfiltered = { ...lens, filter: {} };
  const roots =
    view.kind === 'trace'
      ? [view.id]
      : passingAmong(ctx, rootsOf(ctx, lens.audience, getThread(ctx, view.id).id), unfiltered);
  const tree = descent(ctx, roots, limit, unfiltered);
  return { ...tree, nodes: tree.nodes.map(onMap) };
}

export function memoryMap(ctx: Context, query: MapQuery): MemoryMap {
  return { ...graphFor(ctx, query), earliestAt: earliestAt(ctx, THE_USER) };
}
