import { GRAPH_NODES, type GraphLink, type MapNode, type MapQuery, type MemoryMap } from '#shared/api/explore.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from '../../kernel/index.ts';
import { rootsOf } from './conversations.ts';
import { type Lens, nodeOf, visibleAmong } from './lens.ts';
import { edgesAmong, neighboursOf, sourcesAmong } from './links.ts';
import { guests, linksToConversations, onMap, overview } from './overview.ts';
import { placeOf } from './places.ts';
import { subjectsOnMap } from './subjects-on-map.ts';
import { EVERY_WAY, walk } from './walk.ts';

const NEIGHBOURS_PER_EXPANSION = 50;

interface Picked {
  nodes: MapNode[];
  omitted: number;
}

function pick(ctx: Context, { view, limit }: MapQuery, lens: Lens): Picked {
  if (view.kind === 'overview') return overview(ctx, lens, limit);
  const from = view.kind === 'conversation' ? visibleAmong(ctx, rootsOf(ctx, view.id), lens) : [view.id];
  const { nodes, omitted } =
    view.kind === 'focus'
      ? walk(ctx, from, { ways: EVERY_WAY, depth: view.depth, limit, lens })
      : walk(ctx, from, { ways: ['sources'], depth: Infinity, limit, lens });
  return { nodes: nodes.map(onMap), omitted };
}

function widen(ctx: Context, picked: Picked, { view, including, expanded }: MapQuery, lens: Lens): Picked {
  const nodes = new Map(picked.nodes.map((node) => [node.id, node]));
  let { omitted } = picked;
  for (const guest of view.kind === 'overview' ? guests(ctx, including, lens) : [])
    if (!nodes.has(guest.id)) nodes.set(guest.id, guest);
  for (const id of expanded) {
    const parent = nodes.get(id);
    if (!parent) continue;
    const beyond = neighboursOf(ctx, [id], EVERY_WAY, lens).filter((other) => !nodes.has(other));
    const visible = visibleAmong(ctx, beyond, lens);
    const taken = visible.slice(0, Math.max(0, Math.min(NEIGHBOURS_PER_EXPANSION, GRAPH_NODES.most - nodes.size)));
    for (const other of taken) nodes.set(other, onMap(nodeOf(ctx, other, parent.depth + 1, lens)));
    omitted += visible.length - taken.length;
  }
  return { nodes: [...nodes.values()], omitted };
}

function linksAmong(ctx: Context, nodes: readonly MapNode[], lens: Lens): GraphLink[] {
  const ids = nodes.map((node) => node.id);
  const links = [...edgesAmong(ctx, ids, lens), ...sourcesAmong(ctx, ids), ...linksToConversations(ctx, nodes)];
  return [...new Map(links.map((link) => [link.id, link])).values()];
}

function earliest(ctx: Context): Instant | null {
  const [at] = ctx.store.column<Instant | null>(
    `SELECT min(at) FROM (SELECT min(at) AS at FROM block_version UNION ALL
       SELECT min(createdAt) FROM memory_block WHERE level = 'message' AND tier = 'stm' AND status = 'active')`,
  );
  return at ?? null;
}

export function memoryMap(ctx: Context, query: MapQuery): MemoryMap {
  const { kind } = query.view;
  // A filter would cut a tree in the middle.
  const lens = { filter: kind === 'trace' || kind === 'conversation' ? {} : query.filter, asOf: query.asOf };
  const picked = pick(ctx, query, lens);
  const { nodes, omitted } = widen(ctx, picked, query, lens);
  const links = linksAmong(ctx, nodes, lens);
  const map = { nodes, links, omitted, earliestAt: earliest(ctx) };
  if (kind !== 'overview') return map;

  const subjects = subjectsOnMap(ctx, picked.nodes, links);
  return {
    ...map,
    nodes: nodes.map((node) => ({ ...node, subject: subjects.get(node.id) ?? null, position: placeOf(ctx, node.id) })),
  };
}
