import { toFailure } from '#shared/errors.ts';
import { abandonedIncognitoChats, eraseIncognitoRows, familyOf, incognitoChatsIn } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { oweScrub, SCRUB, startScrubIfOwed } from '../../maintenance/index.ts';

/** Nothing was derived from it, so erasing its threads takes all that it said. Only the file's bytes are left to do. */
async function eraseThreads(ctx: Context, threadId: string): Promise<void> {
  const family = familyOf(ctx, threadId);
  ctx.store.transaction(() => {
    eraseIncognitoRows(ctx, threadId);
    oweScrub(ctx);
  });
  await Promise.all(family.map(({ id }) => ctx.workspace.scratch(id).remove()));
}

export async function eraseIncognito(ctx: Context, threadId: string): Promise<void> {
  await eraseThreads(ctx, threadId);
  await ctx.maintain(SCRUB, null);
}

/** Those that are open in this host, which is closing. */
export async function eraseOwn(ctx: Context): Promise<void> {
  const open = incognitoChatsIn(ctx, ctx.hostId);
  for (const id of open) await eraseThreads(ctx, id);
  if (open.length > 0) await ctx.maintain(SCRUB, null);
}

/** Those that were open in a host which was killed. */
export function eraseAbandoned(ctx: Context): void {
  const abandoned = abandonedIncognitoChats(ctx, ctx.hostId);
  for (const id of abandoned)
    eraseThreads(ctx, id).catch((error: unknown) =>
      ctx.log('erase-failed', { threadId: id, code: toFailure(error).code }),
    );
  if (abandoned.length > 0) startScrubIfOwed(ctx);
}
