import { wordsForFiles } from '#shared/attachment.ts';
import {
  attachmentsOf,
  BOOKKEEPING,
  copiesOfFilesAmong,
  findBlocks,
  messagesCarrying,
  passagesGoingWith,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** These blocks, with all of each file that they carry or are part of, and any message that was nothing but those files. */
export function withWholeFiles(ctx: Context, ids: readonly string[]): string[] {
  const passageIds = new Set(
    passagesGoingWith(ctx, { ids: [...ids, ...copiesOfFilesAmong(ctx, BOOKKEEPING, { ids })] }),
  );
  const emptied = findBlocks(ctx, BOOKKEEPING, messagesCarrying(ctx, passageIds)).filter(({ id, text }) => {
    const files = attachmentsOf(ctx, [id]);
    return text === wordsForFiles(files) && files.every((file) => passageIds.has(file.id));
  });
  return [...new Set([...ids, ...passageIds, ...emptied.map(({ id }) => id)])];
}
