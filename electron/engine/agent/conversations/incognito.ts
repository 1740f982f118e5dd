import { toFailure } from '#shared/errors.ts';
import { abandonedIncognitoChats, emptyLog, eraseIncognitoRows, familyOf, incognitoChatsIn } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';

/** Nothing was derived from it, so erasing its threads takes all that it said. */
export async function eraseIncognito(ctx: Context, threadId: string): Promise<void> {
  const family = familyOf(ctx, threadId);
  ctx.store.transaction(() => eraseIncognitoRows(ctx, threadId));
  emptyLog(ctx);
  await Promise.all(family.map(({ id }) => ctx.workspace.scratch(id).remove()));
}

/** Those that are open in this host, which is closing. */
export async function eraseOwn(ctx: Context): Promise<void> {
  for (const id of incognitoChatsIn(ctx, ctx.hostId)) await eraseIncognito(ctx, id);
}

/** Those that were open in a host which was killed. */
export function eraseAbandoned(ctx: Context): void {
  for (const id of abandonedIncognitoChats(ctx, ctx.hostId))
    eraseIncognito(ctx, id).catch((error: unknown) =>
      ctx.log('erase-failed', { threadId: id, code: toFailure(error).code }),
    );
}
