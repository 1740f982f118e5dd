import type { Context } from '../kernel/index.ts';

/** The first message that is still to be extracted from, and how much of it has been read. */
export interface Bookmark {
  extractedEnd: number;
  extractedChars: number;
}

interface Progress extends Bookmark {
  /** The position of the first message that is under no episode. */
  treeEnd: number;
}

export function progressOf(ctx: Context, threadId: string): Progress {
  const sql = 'SELECT treeEnd, extractedEnd, extractedChars FROM consolidation WHERE threadId = ?';
  return ctx.store.get<Progress>(sql, threadId) ?? { treeEnd: 0, extractedEnd: 0, extractedChars: 0 };
}

/** It does nothing for a conversation that is gone. */
export function advance(ctx: Context, threadId: string, change: Partial<Progress>): void {
  ctx.store.run(
    `INSERT INTO consolidation SELECT id, @treeEnd, @extractedEnd, @extractedChars FROM thread WHERE id = @threadId
     ON CONFLICT DO UPDATE SET treeEnd = @treeEnd, extractedEnd = @extractedEnd, extractedChars = @extractedChars`,
    { ...progressOf(ctx, threadId), ...change, threadId },
  );
}

/** The position that the conversation's next message will have. */
export function endOf(ctx: Context, threadId: string): number {
  return ctx.store.number('SELECT nextPosition FROM thread WHERE id = ?', threadId);
}
