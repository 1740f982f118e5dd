import type { Context } from '../kernel/index.ts';

/** Each is the position of the first message that is still to do. */
interface Progress {
  treeEnd: number;
  extractedEnd: number;
}

export function progressOf(ctx: Context, threadId: string): Progress {
  const row = ctx.store.get<Progress>('SELECT treeEnd, extractedEnd FROM consolidation WHERE threadId = ?', threadId);
  return row ?? { treeEnd: 0, extractedEnd: 0 };
}

/** It never moves back, and does nothing for a conversation that is gone. */
export function advance(ctx: Context, threadId: string, mark: keyof Progress, position: number): void {
  ctx.store.run(
    `INSERT INTO consolidation (threadId, ${mark}) SELECT id, @position FROM thread WHERE id = @threadId
     ON CONFLICT DO UPDATE SET ${mark} = @position WHERE ${mark} < @position`,
    { threadId, position },
  );
}

/** The position that the conversation's next message will have. */
export function endOf(ctx: Context, threadId: string): number {
  return ctx.store.number('SELECT nextPosition FROM thread WHERE id = ?', threadId);
}
