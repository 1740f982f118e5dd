import type { Inspection, TraceNode } from '#shared/api/memory.ts';
import type { Block } from '#shared/memory.ts';
import { weightAt } from '#shared/weight.ts';
import {
  type Audience,
  citationsOf,
  edgesOf,
  episodeOver,
  findBlock,
  getBlock,
  mayReadComments,
  sourcesOf,
  titleOf,
  versionsOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from './blocks.ts';

const CITATIONS_SHOWN = 100;

export function inspect(ctx: Context, audience: Audience, id: string): Inspection {
  const block = getBlock(ctx, audience, id);
  const withComments = mayReadComments(ctx, audience);
  const edges = edgesOf(ctx, audience, id).map((edge) => ({
    ...edge,
    reason: withComments ? edge.reason : null,
    other: previewOf(getBlock(ctx, audience, edge.fromId === id ? edge.toId : edge.fromId)),
  }));

  return {
    block,
    weight: weightAt(block, ctx.clock.now()),
    edgesIn: edges.filter((edge) => edge.toId === id),
    edgesOut: edges.filter((edge) => edge.fromId === id),
    versions: versionsOf(ctx, audience, id),
    citedBy: citationsOf(ctx, id, Infinity, CITATIONS_SHOWN).map(({ answerId, ...citation }) => {
      const answer = answerId === null ? undefined : findBlock(ctx, audience, answerId);
      return { ...citation, answer: answer ? previewOf(answer) : null };
    }),
  };
}

const MOST_NODES = 400;

function nodeOf(ctx: Context, audience: Audience, block: Block, quote: string | null): TraceNode {
  const threadTitle = titleOf(ctx, audience, block.threadId);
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
function underEpisodes(ctx: Context, audience: Audience, sources: readonly TraceNode[]): TraceNode[] {
  const shown = new Map<string, TraceNode>();
  for (const source of sources) {
    const episode = source.level === 'message' && episodeOver(ctx, audience, source.id);
    if (!episode) {
      shown.set(source.id, source);
      continue;
    }
    const above = shown.get(episode.id) ?? nodeOf(ctx, audience, episode, null);
    above.sources.push(source);
    shown.set(episode.id, above);
  }
  return [...shown.values()];
}

/** Breadth first, so that when a long conversation has to be cut short, every direct source is still there. */
export function trace(ctx: Context, audience: Audience, id: string): TraceNode {
  const root = nodeOf(ctx, audience, getBlock(ctx, audience, id), null);
  const nodes = [root];
  const opened = new Set<string>();
  for (const node of nodes) {
    const all = sourcesOf(ctx, audience, node.id);
    const room = opened.has(node.id) ? 0 : Math.max(0, MOST_NODES - nodes.length);
    opened.add(node.id);
    const sources = all
      .slice(0, room)
      .map(({ blockId, quote }) => nodeOf(ctx, audience, getBlock(ctx, audience, blockId), quote));
    node.sources = node.level === 'episode' ? sources : underEpisodes(ctx, audience, sources);
    node.omitted = all.length - sources.length;
    nodes.push(...sources);
  }
  return root;
}
