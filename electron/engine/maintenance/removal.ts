import { z } from 'zod';
import { mendVersions } from '../agent/index.ts';
import { mendTree } from '../consolidation/index.ts';
import {
  blankedTitles,
  BOOKKEEPING,
  dropWhatCameWith,
  erase,
  findThread,
  FORGOTTEN,
  removingBlocks,
  titledOpenings,
} from '../data/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { updateThread } from '../threads/index.ts';

const TITLE_CHARS = 60;
const Ids = z.array(z.string());
const SqlName = z.string().regex(/^\w+$/);

/** What leaves a store or a copy of one. It is all ids and row numbers, so it can be written down until it is done. */
export const Removal = z.object({
  blockIds: Ids,
  /** Threads that go whole. */
  threadIds: Ids,
  proposalIds: Ids,
  importId: z.string().nullable(),
  copies: z.array(z.object({ table: SqlName, column: SqlName, rowids: z.array(z.int()) })),
  /** Episodes over a message that goes, and the threads that they are in. They stay, rewritten. */
  episodeIds: Ids,
  touchedThreadIds: Ids,
});
export type Removal = z.infer<typeof Removal>;

/** A title is the start of a first message, and may end in half a word, which no search for the word would find. */
function blankCopiedTitles(ctx: Context, blockIds: readonly string[]): void {
  for (const { id, title, text } of titledOpenings(ctx, BOOKKEEPING, blockIds))
    if (preview(text).startsWith(title.replace(/…$/, ''))) updateThread(ctx, id, { title: FORGOTTEN });
}

/** It needs a transaction around it. */
export function takeOut(ctx: Context, removals: readonly Removal[]): void {
  removingBlocks(ctx, removals.flatMap(({ blockIds }) => blockIds).length, () => {
    for (const removal of removals) {
      blankCopiedTitles(ctx, removal.blockIds);
      erase(ctx, removal);
      if (removal.importId !== null) dropWhatCameWith(ctx, 'import', removal.importId);
    }
    // Only now, since a new row could take a number that a later removal names.
    for (const id of new Set(removals.flatMap(({ touchedThreadIds }) => touchedThreadIds))) {
      if (findThread(ctx, id)) mendTree(ctx, id);
      mendVersions(ctx, id);
    }
  });
  for (const { id, opening } of blankedTitles(ctx, BOOKKEEPING))
    updateThread(ctx, id, { title: preview(opening ?? 'Untitled', TITLE_CHARS) });
}
