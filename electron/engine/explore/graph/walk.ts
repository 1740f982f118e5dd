import type { Graph, GraphNode } from '#shared/api/explore.ts';
import type { Context } from '../../kernel/index.ts';
import { type Lens, nodeOf, visibleAmong } from './lens.ts';
import { edgesAmong, neighboursOf, sourcesAmong, type Way } from './links.ts';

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
    ring = visibleAmong(ctx, beyond, lens);
  }
  return { nodes, omitted: 0 };
}

export function neighbourhood(
  ctx: Context,
  { id, depth, sources, limit }: { id: string; depth: number; sources: boolean; limit: number },
): Graph {
  const lens = { filter: {} };
  const { nodes, omitted } = walk(ctx, [id], { ways: sources ? EVERY_WAY : ['edges'], depth, limit, lens });
  const ids = nodes.map((node) => node.id);
  return { nodes, links: [...edgesAmong(ctx, ids, lens), ...(sources ? sourcesAmong(ctx, ids) : [])], omitted };
}
