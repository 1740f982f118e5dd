import type { GraphLink, GraphNode, MapNode } from '#shared/api/explore.ts';
import {
  conversationIds,
  findBlocks,
  type Lens,
  passingAmong,
  provenanceOf,
  strongest,
  THE_USER,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { conversationNode, nodeOf, sourceLink } from './nodes.ts';

/** With fewer memories than this there is little to see, so conversations fill the map. */
const FEW_MEMORIES = 20;
/** The rest of the room goes first to the conversations that memories share. */
const MEMORY_SHARE = 0.8;

export function onMap(node: GraphNode): MapNode {
  return { ...node, conversation: null, subject: null, position: null };
}

function sharedConversations(ctx: Context, ids: readonly string[]): string[] {
  return [...Map.groupBy(provenanceOf(ctx, THE_USER, ids), ({ threadId }) => threadId)]
    .filter(([, memories]) => memories.length > 1)
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([threadId]) => threadId);
}

/** Core, the strongest knowledge, and the conversations that join them. */
export function overview(ctx: Context, lens: Lens, limit: number): { nodes: MapNode[]; omitted: number } {
  const { level = 'message', type = 'message', tier = 'stm', edges } = lens.filter;
  const withConversations = level === 'message' && type === 'message' && tier === 'stm' && edges === undefined;
  const { ids, total } = strongest(ctx, lens, lens.asOf ?? ctx.clock.now(), limit);
  const certain = ids.slice(0, Math.ceil(limit * MEMORY_SHARE));
  const shared = withConversations ? sharedConversations(ctx, certain) : [];
  const others = withConversations && total < FEW_MEMORIES ? conversationIds(ctx, lens) : [];
  const wanted = [...new Set([...shared, ...others])];
  const conversations = wanted
    .slice(0, limit - certain.length)
    .flatMap((threadId) => conversationNode(ctx, threadId, 0, lens) ?? []);
  const memories = ids.slice(0, limit - conversations.length).map((id) => onMap(nodeOf(ctx, id, 0, lens)));
  const omitted = total - memories.length + Math.max(0, wanted.length - (limit - certain.length));
  return { nodes: [...memories, ...conversations], omitted };
}

/** A message or an episode is shown by its conversation. */
export function guests(ctx: Context, ids: readonly string[], lens: Lens): MapNode[] {
  return findBlocks(ctx, lens.audience, passingAmong(ctx, ids, lens)).flatMap(({ id, threadId }) =>
    threadId === null ? onMap(nodeOf(ctx, id, 1, lens)) : (conversationNode(ctx, threadId, 1, lens) ?? []),
  );
}

export function linksToConversations(ctx: Context, nodes: readonly MapNode[]): GraphLink[] {
  const standIns = new Map(nodes.filter((node) => node.conversation).map((node) => [node.threadId, node.id]));
  const ids = nodes.filter((node) => !node.conversation).map((node) => node.id);
  return provenanceOf(ctx, THE_USER, ids).flatMap(({ blockId, threadId, quote }) => {
    const standIn = standIns.get(threadId);
    return standIn === undefined ? [] : sourceLink(blockId, standIn, quote);
  });
}
