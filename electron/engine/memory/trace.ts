import type { TraceNode } from '#shared/api/memory.ts';
import type { Block } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { findThread } from '../threads/index.ts';
import { getBlock, previewOf } from './blocks.ts';
import { sourcesOf } from './sources.ts';

const MOST_NODES = 400;

/** Breadth first, so that when a long conversation has to be cut short, every direct source is still there. */
export function trace(ctx: Context, id: string): TraceNode {
  const nodeOf = (block: Block, quote: string | null): TraceNode => ({
    ...previewOf(block),
    quote,
    origin: block.origin,
    madeBy: block.madeBy,
    threadTitle: block.threadId === null ? null : (findThread(ctx, block.threadId)?.title ?? null),
    sources: [],
    omitted: 0,
  });
  const root = nodeOf(getBlock(ctx, id), null);
  const nodes = [root];
  const opened = new Set<string>();
  for (const node of nodes) {
    const sources = sourcesOf(ctx, node.id);
    const room = opened.has(node.id) ? 0 : Math.max(0, MOST_NODES - nodes.length);
    opened.add(node.id);
    node.sources = sources.slice(0, room).map(({ blockId, quote }) => nodeOf(getBlock(ctx, blockId), quote));
    node.omitted = sources.length - node.sources.length;
    nodes.push(...node.sources);
  }
  return root;
}
