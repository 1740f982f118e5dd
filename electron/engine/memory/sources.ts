import type { Source } from '#shared/memory.ts';
import type { Context } from '../kernel/index.ts';

export function sourcesOf(ctx: Context, blockId: string): Source[] {
  return ctx.store.all<Source>(
    'SELECT sourceId AS blockId, quote FROM source WHERE blockId = ? ORDER BY rowid',
    blockId,
  );
}

/** Evidence may be added without a verdict, since it changes no belief. One that is gone is passed over. */
export function addSources(
  ctx: Context,
  blockId: string,
  sources: readonly Source[],
  verdictId: string | null = null,
): void {
  for (const source of sources) {
    ctx.store.run(
      'INSERT OR IGNORE INTO source SELECT @blockId, id, @quote, @verdictId FROM memory_block WHERE id = @sourceId AND id != @blockId',
      { blockId, sourceId: source.blockId, quote: source.quote, verdictId },
    );
  }
}
