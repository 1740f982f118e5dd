import type { BlockSummary, GraphLink, GraphNode, MapNode } from '#shared/api/explore.ts';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BIRTH_WEIGHT, weightAt } from '#shared/weight.ts';
import {
  type Audience,
  citationsOf,
  findThread,
  getBlock,
  type Lens,
  messagesThrough,
  sourceRowsAmong,
  versionsOf,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { previewOf, stateOf } from '../../memory/index.ts';

function asItWas(ctx: Context, audience: Audience, block: Block, asOf: Instant): Block {
  const version = versionsOf(ctx, audience, block.id).findLast(({ at }) => at <= asOf);
  const cited = citationsOf(ctx, block.id, asOf, -1);
  return {
    ...block,
    ...stateOf(version ?? block),
    citations: cited.length,
    baseWeight: cited[0]?.weight ?? BIRTH_WEIGHT,
    reinforcedAt: cited[0]?.at ?? block.believedFrom ?? block.createdAt,
  };
}

export function nodeOf(ctx: Context, id: string, depth: number, { audience, asOf }: Lens): GraphNode {
  const block = getBlock(ctx, audience, id);
  const summary =
    asOf === undefined ? summaryOf(block, ctx.clock.now()) : summaryOf(asItWas(ctx, audience, block, asOf), asOf);
  return { ...summary, depth };
}

export function conversationNode(ctx: Context, threadId: string, depth: number, lens: Lens): MapNode | null {
  const { firstId, messages = 0 } = messagesThrough(ctx, threadId, lens) ?? {};
  const thread = findThread(ctx, threadId);
  if (!firstId || !thread) return null;
  return {
    ...nodeOf(ctx, firstId, depth, lens),
    conversation: { title: thread.title, messages },
    subject: null,
    position: null,
  };
}

export function sourcesAmong(ctx: Context, ids: readonly string[]): GraphLink[] {
  return sourceRowsAmong(ctx, { ids }).map(({ blockId, sourceId, quote }) => sourceLink(blockId, sourceId, quote));
}

export function sourceLink(fromId: string, toId: string, quote: string | null): GraphLink {
  const id = `source ${fromId} ${toId}`;
  return { id, fromId, toId, type: 'source', state: 'approved', reason: quote, proposalId: null, citations: 0 };
}

export function distinct(links: readonly GraphLink[]): GraphLink[] {
  return [...new Map(links.map((link) => [link.id, link])).values()];
}

/** The weight is rounded, so that asking again a moment later gives the same answer, and nothing is redrawn. */
export function summaryOf(block: Block, now: Instant): BlockSummary {
  const { citations, version } = block;
  return { ...previewOf(block), weight: Math.round(weightAt(block, now) * 100) / 100, citations, version };
}
