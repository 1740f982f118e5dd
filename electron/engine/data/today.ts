import type { ItemSource, ItemState } from '#shared/api/today.ts';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS, MEMORY } from './conditions.ts';
import { exists, type IdList, row, rows, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

/** What the rows of loops and of reminders share. */
export interface ItemRow {
  id: string;
  text: string;
  scope: string | null;
  state: ItemState;
  closedAt: Instant | null;
  raisedFor: string | null;
  raisedIn: string | null;
  private: boolean;
  source: ItemSource | null;
}

export const lapsingBetween = rows<Block & { validUntil: Instant }, [Audience, from: Instant, until: Instant]>(
  `${BLOCKS} WHERE ${MEMORY} AND validUntil BETWEEN ? AND ? ORDER BY validUntil, seq`,
);

/** Whatever the thread's model writes from now on is private if any of these is, or ever becomes so. */
export const putInView = write<[threadId: string, ids: IdList]>(
  `INSERT OR IGNORE INTO in_view
   SELECT value, ?, (SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'memory_block') FROM json_each(?)`,
);

const RAISE = ['loop', 'reminder'].map((table) =>
  write<[Pick<ItemRow, 'id' | 'raisedFor' | 'raisedIn'>]>(
    `UPDATE ${table} SET raisedFor = @raisedFor, raisedIn = @raisedIn WHERE id = @id`,
  ),
);

export function markRaised(ctx: WithStore, raising: Pick<ItemRow, 'id' | 'raisedFor' | 'raisedIn'>): void {
  for (const raise of RAISE) raise(ctx, raising);
}

/** Its reply is still being written, or has failed. */
export const awaitsAnswer = exists<[messageId: string | null]>(`SELECT 1 FROM unanswered WHERE messageId = ?`);

export interface BriefRow {
  day: string;
  lines: { text: string; ids: string[] }[];
  shownIds: string[];
  madeBy: string;
  createdAt: Instant;
}

export const briefOf = row<BriefRow, [day: string]>('SELECT * FROM brief WHERE day = ?', {
  lines: 'json',
  shownIds: 'json',
});
const dropBriefs = write('DELETE FROM brief');
const insertBrief = write<[BriefRow]>('INSERT INTO brief VALUES (@day, @lines, @shownIds, @madeBy, @createdAt)');

export function replaceBrief(ctx: WithStore, brief: BriefRow): void {
  dropBriefs(ctx);
  insertBrief(ctx, brief);
}

/** As the time since which closed items are wanted too. */
export const CLOSED = { none: Number.MAX_SAFE_INTEGER, all: Number.MIN_SAFE_INTEGER } as const;
