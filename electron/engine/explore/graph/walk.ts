import type { Graph, GraphNode } from '#shared/api/explore.ts';
import {
  type Audience,
  edgesAmong,
  episodeOver,
  type Lens,
  neighboursOf,
  passingAmong,
  type Way,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { distinct, nodeOf, sourceLink, sourcesAmong } from './nodes.ts';

export const EVERY_WAY: readonly Way[] = ['edges', 'sources', 'derived'];

interface Walk {
  ways: readonly Way[];
  depth: number;
  limit: number;
  lens: Lens;
}

/** Breadth first, so that what is left out is the farthest. `omitted` counts the ring at which it stopped. */
export function walk(
  ctx: Context,
  from: readonly string[],
  { ways, depth, limit, lens }: Walk,
): { nodes: GraphNode[]; omitted: number } {
  const nodes: GraphNode[] = [];
  const seen = new Set<string>();
  let ring = from;
  for (let steps = 0; ring.length > 0; steps++) {
    const taken = ring.slice(0, limit - nodes.length);
    for (const id of taken) {
      seen.add(id);
      nodes.push(nodeOf(ctx, id, steps, lens));
    }
    if (taken.length < ring.length || steps === depth) return { nodes, omitted: ring.length - taken.length };
    const beyond = neighboursOf(ctx, taken, ways, lens).filter((id) => !seen.has(id));
    ring = passingAmong(ctx, beyond, lens);
  }
  return { nodes, omitted: 0 };
}

export function neighbourhood(
  ctx: Context,
  audience: Audience,
  { id, depth, sources, limit }: { id: string; depth: number; sources: boolean; limit: number },
): Graph {
  const lens = { audience, filter: {} };
  const { nodes, omitted } = walk(ctx, [id], { ways: sources ? EVERY_WAY : ['edges'], depth, limit, lens });
  const ids = nodes.map((node) => node.id);
  return { nodes, links: [...edgesAmong(ctx, ids, lens), ...(sources ? sourcesAmong(ctx, ids) : [])], omitted };
}

/** All that some blocks came from. A memory reaches a message that it quotes by way of the episode over it. */
export function descent(ctx: Context, from: readonly string[], limit: number, lens: Lens): Graph {
  const { nodes, omitted } = walk(ctx, from, { ways: ['sources'], depth: Infinity, limit, lens });
  const shown = new Map(nodes.map((node) => [node.id, node]));
  const links = sourcesAmong(ctx, [...shown.keys()]).flatMap((link) => {
    const [above, below] = [shown.get(link.fromId), shown.get(link.toId)];
    if (!above || above.level === 'episode' || below?.level !== 'message') return link;
    const [episodeId] = passingAmong(ctx, [episodeOver(ctx, lens.audience, below.id)?.id ?? ''], lens);
    if (episodeId === undefined) return link;
    if (!shown.has(episodeId)) shown.set(episodeId, nodeOf(ctx, episodeId, above.depth + 1, lens));
    return [sourceLink(above.id, episodeId, link.reason), sourceLink(episodeId, below.id, link.reason)];
  });
  return { nodes: [...shown.values()], links: distinct(links), omitted };
}
