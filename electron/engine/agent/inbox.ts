import type { Block } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { appendMessage, selectBlocks } from '../memory/index.ts';

export function awaitAnswer(ctx: Context, { id, threadId }: Block): void {
  ctx.store.run('INSERT OR IGNORE INTO unanswered VALUES (?, ?)', id, threadId);
}

export function unansweredIn(ctx: Context, threadId: string): Block[] {
  return selectBlocks(ctx, 'id IN (SELECT messageId FROM unanswered WHERE threadId = ?) ORDER BY position', threadId);
}

export function markAnswered(ctx: Context, ids: readonly string[]): void {
  for (const id of ids) ctx.store.run('DELETE FROM unanswered WHERE messageId = ?', id);
}

/** A message from Reverie itself. Its first line is its summary. It is unlisted, so it is never taken as evidence. */
export function notify(ctx: Context, threadId: string, text: string): Block {
  return appendMessage(ctx, { threadId, role: 'system', origin: 'fork', text, unlisted: true });
}
