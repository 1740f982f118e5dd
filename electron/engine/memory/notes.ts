import type { Block, NoteType, Source } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { insertBlock, selectBlocks } from './blocks.ts';
import { addSources } from './sources.ts';

export interface NewNote extends Pick<Block, 'text' | 'origin'>, Partial<Pick<Block, 'scope' | 'madeBy'>> {
  type: NoteType;
  sources?: Source[];
  /** For a retry: what was being tried, such as a tool in a thread. `settleRetries` takes the same string. */
  subject?: string;
}

/** Short-term and unreviewed. Noting the same thing again adds to the note that is there. */
export function takeNote(ctx: Context, { sources = [], subject, ...note }: NewNote): Block {
  return ctx.store.transaction(() => {
    const [same] = selectBlocks(
      ctx,
      `level = 'knowledge' AND tier = 'stm' AND status = 'active' AND resolvedAt IS NULL AND type = ? AND scope IS ? AND text = ?`,
      note.type,
      note.scope ?? null,
      safeToStore(note.text),
    );
    const block = same ?? insertBlock(ctx, { ...note, level: 'knowledge' });
    addSources(ctx, block.id, sources);
    if (subject !== undefined) ctx.store.run('INSERT OR REPLACE INTO retry VALUES (?, ?)', block.id, subject);
    return block;
  });
}

export function settleRetries(ctx: Context, subject: string): void {
  ctx.store.run(
    'UPDATE memory_block SET resolvedAt = ? WHERE resolvedAt IS NULL AND id IN (SELECT blockId FROM retry WHERE subject = ?)',
    ctx.clock.now(),
    subject,
  );
}
