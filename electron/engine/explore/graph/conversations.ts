import type { MapNode } from '#shared/api/explore.ts';
import type { Context } from '../../kernel/index.ts';
import { findThread, getThread } from '../../threads/index.ts';
import { AMONG_IDS, type Lens, lensParams, nodeOf } from './lens.ts';

const EXCERPT_CHARS = 400;
const MESSAGES = `FROM memory_block INDEXED BY block_by_thread WHERE level = 'message' AND status = 'active' AND createdAt <= @asOf`;

export function conversationNode(ctx: Context, threadId: string, depth: number, lens: Lens): MapNode | null {
  const params = { ...lensParams(ctx, lens), threadId };
  const [first] = ctx.store.column<string>(
    `SELECT id ${MESSAGES} AND threadId = @threadId ORDER BY position LIMIT 1`,
    params,
  );
  const thread = findThread(ctx, threadId);
  if (first === undefined || !thread) return null;
  const messages = ctx.store.number(`SELECT count(*) ${MESSAGES} AND threadId = @threadId`, params);
  const conversation = { title: thread.title, messages };
  return { ...nodeOf(ctx, first, depth, lens), conversation, subject: null, position: null };
}

/** At most so many of its messages, evenly spread, and of a long one only the start. */
export function excerptsOf(ctx: Context, threadId: string, most: number): { id: string; text: string }[] {
  return ctx.store.all<{ id: string; text: string }>(
    `SELECT id, substr(text, 1, @chars) AS text FROM memory_block INDEXED BY block_by_thread
     WHERE threadId = @threadId AND level = 'message' AND status = 'active'
       AND position % (SELECT 1 + CAST((nextPosition - 1) / @most AS INTEGER) FROM thread WHERE id = @threadId) = 0
     ORDER BY position LIMIT @most`,
    { threadId, most, chars: EXCERPT_CHARS },
  );
}

/** The newest first. */
export function conversationIds(ctx: Context, lens: Lens): string[] {
  return ctx.store.column<string>(
    `SELECT id FROM thread WHERE kind = 'conversation' AND NOT incognito
       AND ${lens.filter.scope === undefined ? 'TRUE' : 'scope IS @scope'}
       AND EXISTS (SELECT 1 ${MESSAGES} AND threadId = thread.id) ORDER BY updatedAt DESC`,
    lensParams(ctx, lens),
  );
}

export interface Provenance {
  blockId: string;
  threadId: string;
  quote: string | null;
}

/** The conversations that these blocks came from. */
export function provenanceOf(ctx: Context, ids: readonly string[]): Provenance[] {
  return ctx.store.all<Provenance>(
    `SELECT blockId, threadId, max(quote) AS quote FROM source CROSS JOIN memory_block ON id = sourceId
     WHERE blockId ${AMONG_IDS} AND threadId IS NOT NULL GROUP BY blockId, threadId`,
    { ids: JSON.stringify(ids) },
  );
}

/** The tops of a conversation's tree: its root episode, and any messages that no episode covers yet. */
export function rootsOf(ctx: Context, threadId: string): string[] {
  return ctx.store.column<string>(
    `SELECT id FROM memory_block block INDEXED BY block_by_thread WHERE threadId = @threadId AND status = 'active'
       AND NOT EXISTS (SELECT 1 FROM source JOIN memory_block parent ON parent.id = blockId
         WHERE sourceId = block.id AND +parent.level = 'episode' AND parent.status = 'active')
     ORDER BY position`,
    { threadId: getThread(ctx, threadId).id },
  );
}
