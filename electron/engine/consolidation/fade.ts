import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { weightAt } from '#shared/weight.ts';
import {
  archivedNotesWeighing,
  archiveNote,
  BOOKKEEPING,
  notesCited,
  notesNotUnderReview,
  reviveNote,
  sourcesOf,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { draftFrom, propose } from '../review/index.ts';

/** A note that is never cited falls below this in about eight days. */
const ARCHIVE_BELOW = 0.1;
const PROMOTE_AT_CITATIONS = 3;

/** Once for each note. One that the user took out of long-term memory is not offered back. */
function proposePromotions(ctx: Context): void {
  for (const note of notesCited(ctx, BOOKKEEPING, PROMOTE_AT_CITATIONS)) {
    propose(ctx, {
      change: { kind: 'promote', targetId: note.id, draft: draftFrom(note) },
      origin: 'background',
      madeBy: MADE_WITHOUT_MODEL,
      reason: `This note has been cited ${note.citations} times.`,
      sources: sourcesOf(ctx, BOOKKEEPING, note.id),
    });
  }
}

/** Archives the notes that have faded, and says how many. Nothing else goes by age. */
export function fade(ctx: Context): number {
  if (ctx.settings.get().capture !== 'manual') proposePromotions(ctx);
  return ctx.store.transaction(() => {
    // Only a clock that ran ahead can have archived a note that has not faded.
    for (const id of archivedNotesWeighing(ctx, BOOKKEEPING, { now: ctx.clock.now(), least: ARCHIVE_BELOW }))
      reviveNote(ctx, id);
    // Archiving a note would make stale a proposal that the user has yet to see.
    const faded = notesNotUnderReview(ctx, BOOKKEEPING).filter(
      (note) => weightAt(note, ctx.clock.now()) < ARCHIVE_BELOW,
    );
    for (const { id } of faded) archiveNote(ctx, id);
    return faded.length;
  });
}
