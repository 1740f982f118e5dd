import { toFailure } from '#shared/errors.ts';
import type { Context } from '../../kernel/index.ts';
import { familyOf } from '../../threads/index.ts';

/** Nothing was derived from it, so deleting its threads takes all that it said. */
export async function eraseIncognito(ctx: Context, threadId: string): Promise<void> {
  const family = familyOf(ctx, threadId);
  ctx.store.run('DELETE FROM thread WHERE id = ?', threadId);
  // Deleted text stays in the write-ahead log until that is emptied.
  ctx.store.db.pragma('wal_checkpoint(TRUNCATE)');
  await Promise.all(family.map(({ id }) => ctx.workspace.scratch(id).remove()));
}

/** Those that are open in this host, which is closing. */
export async function eraseOwn(ctx: Context): Promise<void> {
  for (const id of ctx.store.column<string>(
    `SELECT id FROM thread WHERE incognito AND kind = 'conversation' AND hostId = ?`,
    ctx.hostId,
  ))
    await eraseIncognito(ctx, id);
}

/** Those that were open in a host which was killed. */
export function eraseAbandoned(ctx: Context): void {
  const abandoned = ctx.store.column<string>(
    `SELECT id FROM thread WHERE incognito AND kind = 'conversation' AND hostId IS NOT ? AND coalesce(hostId, '') NOT IN (SELECT id FROM host)`,
    ctx.hostId,
  );
  for (const id of abandoned)
    eraseIncognito(ctx, id).catch((error: unknown) =>
      ctx.log('erase-failed', { threadId: id, code: toFailure(error).code }),
    );
}
