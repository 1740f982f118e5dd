import type { Point } from '#shared/api/explore.ts';
import type { Context } from '../../kernel/index.ts';

export function placeOf(ctx: Context, id: string): Point | null {
  return (
    ctx.store.get<Point>(
      'SELECT x, y FROM map_place JOIN memory_block block ON id = blockId AND block.level = map_place.level WHERE blockId = ?',
      id,
    ) ?? null
  );
}

/** A block that has been forgotten since it was drawn is passed over. */
export function savePlaces(ctx: Context, places: readonly (Point & { id: string })[], afresh: boolean): null {
  ctx.store.transaction(() => {
    if (afresh) ctx.store.run('DELETE FROM map_place');
    for (const place of places)
      ctx.store.run(
        'INSERT OR REPLACE INTO map_place SELECT id, level, @x, @y FROM memory_block WHERE id = @id',
        place,
      );
  });
  return null;
}
