import type { Block } from '#shared/memory.ts';
import { clipToTokens, type Context, element, estimateTokens, section } from '../../kernel/index.ts';
import { selectBlocks } from '../../memory/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { IS_EXTRACT, type Step } from '../consolidate.ts';
import { type Room, roomFor } from '../room.ts';
import { showMessage, wordsOf } from '../transcript.ts';
import { MERGE_SYSTEM, mergeReply, SUMMARY_TOKENS } from './prompt.ts';
import { childrenOf, countMessages, spanOf } from './tree.ts';

export const LONG_MESSAGE_TOKENS = 300;
export const MOST_READ_TOKENS = 2000;
export const PARTS_PER_CALL = 32;
/** Leaves room for two clipped children and their tags. */
const CHILD_SHARE = 0.4;

interface Batch {
  /** The episodes and long messages to be summarised, children first. A block's key is its place here. */
  parts: Block[];
  /** The prompt so far: the parts that are not inside another, by block id. */
  outermost: Map<string, string>;
  shown: Block[];
}

const keyAt = (index: number): string => `p${index + 1}`;
const promptOf = (batch: Batch): string => [...batch.outermost.values()].join('\n');

/** A child that is in the batch is nested, not waited for, so one call can write several heights of the tree. */
function withEpisode(batch: Batch, episode: Block, children: readonly Block[], room: Room): Batch {
  const parts = [...batch.parts];
  const outermost = new Map(batch.outermost);
  const tokens = Math.min(MOST_READ_TOKENS, room.prompt * CHILD_SHARE);
  const part = (block: Block, inside: string[]): string =>
    section('part', inside, { key: keyAt(parts.push(block) - 1) });

  const inside = children.map((child) => {
    const nested = outermost.get(child.id);
    outermost.delete(child.id);
    if (child.level === 'episode') return nested ?? element('summary', {}, clipToTokens(child.text, tokens));
    const message = showMessage(child, child.summary ?? wordsOf(child), tokens);
    return child.summary === null && estimateTokens(child.text) > LONG_MESSAGE_TOKENS
      ? part(child, [message])
      : message;
  });
  outermost.set(episode.id, part(episode, inside));
  return { parts, outermost, shown: [...batch.shown, episode, ...children] };
}

function nextBatch(ctx: Context, threadId: string, room: Room): Batch {
  const mostParts = Math.min(PARTS_PER_CALL, room.reply / SUMMARY_TOKENS);
  // This order puts every episode after all that are under it.
  const extracts = selectBlocks(
    ctx,
    `threadId = ? AND ${IS_EXTRACT} ORDER BY lastPosition, height LIMIT ?`,
    threadId,
    PARTS_PER_CALL,
  );
  let batch: Batch = { parts: [], outermost: new Map(), shown: [] };
  for (const episode of extracts) {
    const larger = withEpisode(batch, episode, childrenOf(ctx, episode.id), room);
    const fits = larger.parts.length <= mostParts && estimateTokens(promptOf(larger)) <= room.prompt;
    if (!fits && batch.parts.length > 0) break;
    batch = larger;
  }
  return batch;
}

function store(ctx: Context, threadId: string, { parts }: Batch, reply: Record<string, string>, madeBy: string): void {
  const position = Math.min(...parts.map((block) => spanOf(block).position));
  const lastPosition = Math.max(...parts.map((block) => spanOf(block).lastPosition));
  const reach = [position, lastPosition, countMessages(ctx, threadId, position, lastPosition)];
  const summaries = JSON.stringify(
    parts.map((block, index) => [
      block.id,
      safeToStore(clipToTokens(reply[keyAt(index)] ?? '', SUMMARY_TOKENS * 2)),
      block.lastPosition,
    ]),
  );
  // All in one statement, since the full-text index is flushed after each.
  const write = (assignments: string, only: string): string[] =>
    ctx.store.column<string>(
      `UPDATE memory_block SET ${assignments} FROM json_each(@summaries)
       WHERE memory_block.id = value ->> 0 AND ${only} RETURNING id`,
      { summaries, madeBy },
    );
  const written = [
    ...write('summary = value ->> 1', `+level = 'message'`),
    // An episode that has grown meanwhile stays an extract, for the next call.
    ...write('text = value ->> 1, madeBy = @madeBy', `+level = 'episode' AND lastPosition = value ->> 2`),
  ];
  for (const id of written) ctx.store.run('INSERT OR REPLACE INTO summary_reach VALUES (?, ?, ?, ?)', id, ...reach);
}

/** The next extracts of a conversation for the model to rewrite, if any are left. */
export function mergeStep(ctx: Context, threadId: string): Step<Record<string, string>> | null {
  const room = roomFor(ctx, MERGE_SYSTEM);
  const batch = nextBatch(ctx, threadId, room);
  if (batch.parts.length === 0) return null;
  return {
    children: batch.shown,
    question: {
      purpose: 'merge',
      system: MERGE_SYSTEM,
      prompt: promptOf(batch),
      schema: mergeReply(batch.parts.map((_, index) => keyAt(index))),
      maxTokens: Math.min(room.reply, (batch.parts.length + 1) * SUMMARY_TOKENS),
    },
    keep: (reply, madeBy) => () => store(ctx, threadId, batch, reply, madeBy),
  };
}
