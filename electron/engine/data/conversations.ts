import type { Shelf } from '#shared/api/chat.ts';
import type { Block } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS } from './conditions.ts';
import { among, amount, column, type IdList, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

// Pinned and archived

export const shelfOf = value<Shelf, [threadId: string]>('SELECT shelf FROM shelved WHERE threadId = ?');
export const shelve = write<[threadId: string, shelf: Shelf, at: Instant]>(
  'INSERT OR REPLACE INTO shelved VALUES (?, ?, ?)',
);
export const unshelve = write<[threadId: string]>('DELETE FROM shelved WHERE threadId = ?');
/** The last to be put there comes first. */
export const idsOnShelf = column<string, [shelf: Shelf, limit: number]>(
  'SELECT threadId FROM shelved WHERE shelf = ? ORDER BY at DESC, rowid DESC LIMIT ?',
);
export const countOnShelf = amount<[shelf: Shelf]>('SELECT count(*) FROM shelved WHERE shelf = ?');

// Titles

export interface OwnTitle {
  sourceIds: string[];
  triesLeft: number;
}

export const findOwnTitle = row<OwnTitle, [threadId: string]>(
  'SELECT sourceIds, triesLeft FROM own_title WHERE threadId = ?',
  { sourceIds: 'json' },
);
export const setOwnTitle = write<[OwnTitle & { threadId: string }]>(
  'INSERT OR REPLACE INTO own_title VALUES (@threadId, @sourceIds, @triesLeft)',
);
export const dropOwnTitle = write<[threadId: string]>('DELETE FROM own_title WHERE threadId = ?');
export const firstAskedIn = rows<Block, [Audience, threadId: string, limit: number]>(
  `${BLOCKS} WHERE threadId = ? AND level = 'message' AND position IS NOT NULL AND role = 'user' ORDER BY position LIMIT ?`,
);

// The notes that the agent took while it answered some messages

const TAKEN_FOR = `+level = 'knowledge' AND +tier = 'stm' AND origin = 'agent'
  AND id IN (SELECT blockId FROM source WHERE sourceId ${among('@ids')})`;
/** Those that rest on nothing but these messages, and others which were left. */
export const unlistLeftNotes = write<[{ ids: IdList }]>(
  `UPDATE memory_block SET status = 'unlisted' WHERE +status = 'active' AND ${TAKEN_FOR} AND NOT EXISTS (
     SELECT 1 FROM source LEFT JOIN left_message ON messageId = sourceId
     WHERE blockId = memory_block.id AND messageId IS NULL AND sourceId NOT ${among('@ids')})`,
);
export const relistNotes = write<[{ ids: IdList }]>(
  `UPDATE memory_block SET status = 'active' WHERE +status = 'unlisted' AND ${TAKEN_FOR}`,
);
