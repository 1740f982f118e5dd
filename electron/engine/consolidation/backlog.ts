import type { ImportChoice } from '#shared/api/consolidation.ts';
import type { Instant } from '#shared/time.ts';
import type { Context } from '../kernel/index.ts';
import { hasModel, IS_EXTRACT } from './consolidate.ts';

/** A conversation with work left. */
export interface Pending {
  threadId: string;
  updatedAt: Instant;
  closedAt: Instant | null;
  /** How many of its messages are under no episode. */
  behind: number;
  /** The import that brought its newest message, whose choice it waits for. */
  importId: string | null;
  choice: ImportChoice | null;
  /** It is not an import's, or the user chose it. */
  wanted: number;
}

/**
 * Oldest first, so that facts are met in the order in which they changed.
 * A choice that was made with no model was made at no cost, so it is asked for again once there is one.
 */
export function backlog(ctx: Context): Pending[] {
  return ctx.store.all<Pending>(
    `WITH pending AS MATERIALIZED (
       SELECT id AS threadId, updatedAt, closedAt, nextPosition - coalesce(treeEnd, 0) AS behind,
         (SELECT iif(said.origin = 'chat' AND thread.origin = 'import', NULL, coalesce(said.importId, thread.importId))
          FROM memory_block said WHERE said.threadId = thread.id AND level = 'message' ORDER BY position DESC LIMIT 1) AS importId
       FROM thread LEFT JOIN consolidation ON consolidation.threadId = id
       WHERE kind = 'conversation' AND NOT incognito AND (
         nextPosition > coalesce(treeEnd, 0) OR @model AND (
           nextPosition > coalesce(extractedEnd, 0) AND coalesce(capture, @capture) != 'manual'
           OR EXISTS (SELECT 1 FROM memory_block WHERE threadId = thread.id AND ${IS_EXTRACT})))
     )
     SELECT pending.*, choice, pending.importId IS NULL OR coalesce(updatedAt >= since, 0) AS wanted
     FROM pending LEFT JOIN import_choice ON import_choice.importId = pending.importId AND withModel >= @model
     ORDER BY updatedAt`,
    { model: Number(hasModel(ctx)), capture: ctx.settings.get().capture },
  );
}
