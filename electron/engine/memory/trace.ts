import type { TraceNode } from '#shared/api/memory.ts';
import type { Block } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { findThread } from '../threads/index.ts';
import { getBlock, previewOf, selectBlocks } from './blocks.ts';
import { sourcesOf } from './sources.ts';

const MOST_NODES = 400;

function nodeOf(ctx: Context, block: Block, quote: string | null): TraceNode {
  const threadTitle = block.threadId === null ? null : (findThread(ctx, block.threadId)?.title ?? null);
  return {
    ...previewOf(block),
    quote,
    origin: block.origin,
    madeBy: block.madeBy,
    threadTitle,
    sources: [],
    omitted: 0,
  };
}

/** Knowledge rests on the quoted message alone, so that forgetting a neighbour spares it; its episode is the setting. */
function underEpisodes(ctx: Context, sources: readonly TraceNode[]): TraceNode[] {
  const shown = new Map<string, TraceNode>();
  for (const source of sources) {
    const [episode] =
      source.level === 'message'
        ? selectBlocks(ctx, `+level = 'episode' AND id IN (SELECT blockId FROM source WHERE sourceId = ?)`, source.id)
        : [];
    if (!episode) {
      shown.set(source.id, source);
      continue;
    }
    const above = shown.get(episode.id) ?? nodeOf(ctx, episode, null);
    above.sources.push(source);
    shown.set(episode.id, above);
  }
  return [...shown.values()];
}

/** Breadth first, so that when a long conversation has to be cut short, every direct source is still there. */
export function trace(ctx: Context, id: string): TraceNode {
  const root = nodeOf(ctx, getBlock(ctx, id), null);
  const nodes = [root];
  const opened = new Set<string>();
  for (const node of nodes) {
    const all = sourcesOf(ctx, node.id);
    const room = opened.has(node.id) ? 0 : Math.max(0, MOST_NODES - nodes.length);
    opened.add(node.id);
    const sources = all.slice(0, room).map(({ blockId, quote }) => nodeOf(ctx, getBlock(ctx, blockId), quote));
    node.sources = node.level === 'episode' ? sources : underEpisodes(ctx, sources);
    node.omitted = all.length - sources.length;
    nodes.push(...sources);
  }
  return root;
}
