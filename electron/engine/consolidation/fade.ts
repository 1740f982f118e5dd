import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { weightAt } from '#shared/weight.ts';
import type { Context } from '../kernel/index.ts';
import { selectBlocks, sourcesOf } from '../memory/index.ts';
import { draftFrom, propose } from '../review/index.ts';

/** A note that is never cited falls below this in about eight days. */
const ARCHIVE_BELOW = 0.1;
const PROMOTE_AT_CITATIONS = 3;

const ACTIVE_NOTE = `level = 'knowledge' AND tier = 'stm' AND status = 'active'`;
const PROPOSALS_FOR_IT = `SELECT 1 FROM proposal_target JOIN proposal ON proposal.id = proposalId WHERE blockId = memory_block.id`;

/** Once for each note. One that the user took out of long-term memory is not offered back. */
function proposePromotions(ctx: Context): void {
  const cited = selectBlocks(
    ctx,
    `${ACTIVE_NOTE} AND citations >= ? AND NOT EXISTS (${PROPOSALS_FOR_IT} AND kind IN ('promote', 'demote'))`,
    PROMOTE_AT_CITATIONS,
  );
  for (const note of cited) {
    propose(ctx, {
      change: { kind: 'promote', targetId: note.id, draft: draftFrom(note) },
      origin: 'background',
      madeBy: MADE_WITHOUT_MODEL,
      reason: `This note has been cited ${note.citations} times.`,
      sources: sourcesOf(ctx, note.id),
    });
  }
}

/** Archives the notes that have faded, and says how many. Nothing else goes by age. */
export function fade(ctx: Context): number {
  if (ctx.settings.get().capture !== 'manual') proposePromotions(ctx);
  return ctx.store.transaction(() => {
    // Archiving a note would make stale a proposal that the user has yet to see.
    const faded = selectBlocks(
      ctx,
      `${ACTIVE_NOTE} AND NOT EXISTS (${PROPOSALS_FOR_IT} AND state = 'pending' AND kind != 'link')`,
    ).filter((note) => weightAt(note, ctx.clock.now()) < ARCHIVE_BELOW);
    for (const { id } of faded) ctx.store.run(`UPDATE memory_block SET status = 'archived' WHERE id = ?`, id);
    return faded.length;
  });
}
