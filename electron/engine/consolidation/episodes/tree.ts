import { type Block, MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import {
  addSources,
  advance,
  BOOKKEEPING,
  countMessages,
  deleteBlock,
  dropSources,
  dropSummary,
  dropSummaryReach,
  episodeSpans,
  findBlocks,
  indexInBulk,
  messageSpans,
  progressOf,
  rewriteEpisode,
  type Span,
  summaryCalls,
} from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { insertBlock } from '../../memory/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { extractText } from './extract-text.ts';

interface Built extends Span {
  changed: boolean;
}

/**
 * The tree is a binary trie on positions: a span is cut where the highest bit in which its ends differ turns on.
 * Neither appending nor forgetting moves a cut, so a cut names its episode for good, and only one path changes.
 */
function cutOf({ position, lastPosition }: Omit<Span, 'id'>): number {
  if (position === lastPosition) return 0;
  const bit = 31 - Math.clz32(position ^ lastPosition);
  return (lastPosition >> bit) << bit;
}

export function spanOf({ id, position, lastPosition }: Block): Span {
  return { id, position: position ?? 0, lastPosition: lastPosition ?? position ?? 0 };
}

/** An episode starts as an extract, and becomes one again whenever anything under it changes. */
function writeExtract(ctx: Context, span: Omit<Span, 'id'>, childIds: string[], id: string | undefined): string {
  const children = findBlocks(ctx, BOOKKEEPING, childIds);
  const last = children.at(-1);
  const fields = {
    ...span,
    text: extractText(children),
    madeBy: MADE_WITHOUT_MODEL,
    height: 1 + Math.max(...children.map((child) => child.height ?? 0)),
    scope: children.findLast((child) => child.scope !== null)?.scope ?? null,
    createdAt: last?.createdAt,
    utcOffset: last?.utcOffset,
  };
  if (id !== undefined) {
    rewriteEpisode(ctx, { ...fields, text: safeToStore(fields.text), id });
    dropSources(ctx, id);
    dropSummaryReach(ctx, id);
  }
  const kind = { level: 'episode', type: 'episode', origin: 'consolidation', threadId: last?.threadId } as const;
  const episodeId = id ?? insertBlock(ctx, { ...kind, ...fields }).id;
  const sources = childIds.map((blockId) => ({ blockId, quote: null }));
  addSources(ctx, episodeId, sources);
  return episodeId;
}

function reshape(ctx: Context, threadId: string, end: number, spoilt: ReadonlySet<string>): void {
  const messages = messageSpans(ctx, BOOKKEEPING, threadId, end);
  const episodes = episodeSpans(ctx, BOOKKEEPING, threadId);
  const byCut = new Map(episodes.map((episode) => [cutOf(episode), episode]));
  const unused = new Set(episodes.map((episode) => episode.id));

  function episodeOver(children: readonly Built[]): Built {
    const span = {
      position: Math.min(...children.map((child) => child.position)),
      lastPosition: Math.max(...children.map((child) => child.lastPosition)),
    };
    const childIds = children.map((child) => child.id);
    const old = byCut.get(cutOf(span));
    if (old) unused.delete(old.id);
    const stands = old?.childIds === childIds.join() && !spoilt.has(old.id) && !children.some((child) => child.changed);
    return { ...span, id: stands ? old.id : writeExtract(ctx, span, childIds, old?.id), changed: !stands };
  }

  function build(leaves: readonly Span[]): Built[] {
    const [first, last] = [leaves[0], leaves.at(-1)];
    if (!first || !last || first === last) return leaves.map((leaf) => ({ ...leaf, changed: spoilt.has(leaf.id) }));
    const cut = cutOf({ position: first.position, lastPosition: last.position });
    const right = leaves.findIndex((leaf) => leaf.position >= cut);
    return [episodeOver([...build(leaves.slice(0, right)), ...build(leaves.slice(right))])];
  }

  const top = build(messages);
  if (messages.length === 1) episodeOver(top);
  for (const id of unused) deleteBlock(ctx, id);
}

/** Puts every listed message before `end` under one root. It needs no model, so the tree is whole at every moment. */
export function growTree(ctx: Context, threadId: string, end: number): void {
  indexInBulk(ctx, () => {
    if (end <= progressOf(ctx, threadId).treeEnd) return;
    reshape(ctx, threadId, end, new Set());
    advance(ctx, threadId, { treeEnd: end });
  });
}

/** The blocks whose summaries came from a call that was shown a message which has since gone. */
function spoiltSummaries(ctx: Context, threadId: string): string[] {
  return summaryCalls(ctx, BOOKKEEPING, threadId)
    .filter((call) => countMessages(ctx, BOOKKEEPING, threadId, call.position, call.lastPosition) < call.messages)
    .flatMap((call) => call.ids);
}

/**
 * Makes the tree whole again after messages or episodes have been deleted, with no trace of what they said.
 * The model rewrites the new extracts later. Nothing is extracted from again.
 */
export function mendTree(ctx: Context, threadId: string, changedIds: readonly string[] = []): void {
  ctx.store.atomically(() => {
    const spoilt = spoiltSummaries(ctx, threadId);
    for (const id of spoilt) {
      dropSummary(ctx, id);
      dropSummaryReach(ctx, id);
    }
    reshape(ctx, threadId, progressOf(ctx, threadId).treeEnd, new Set([...spoilt, ...changedIds]));
  });
}
