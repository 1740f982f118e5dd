import type { Role } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { among, column, exists, type IdList, value, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

const IN_THREAD = `threadId = @threadId AND level = 'message'`;

interface Place {
  threadId: string;
  position: number;
}

// Putting messages in their places

export const positionOf = value<number, [Audience, seq: number]>(
  'SELECT position FROM visible(memory_block) WHERE seq = ?',
);
/** The position of the last message between two others that was said by then. */
export const lastSaidBy = value<number, [Audience, { threadId: string; after: number; before: number; at: Instant }]>(
  `SELECT position FROM visible(memory_block) WHERE ${IN_THREAD} AND position > @after AND position < @before
     AND +createdAt <= @at ORDER BY position DESC LIMIT 1`,
);
export const hasMessageFrom = exists<[Audience, Place]>(
  `SELECT 1 FROM visible(memory_block) WHERE ${IN_THREAD} AND position >= @position`,
);
export const extendThread = write<[{ threadId: string; count: number; firstAt: Instant; lastAt: Instant }]>(
  `UPDATE thread SET nextPosition = nextPosition + @count, createdAt = min(createdAt, @firstAt),
     updatedAt = max(updatedAt, @lastAt), closedAt = NULL WHERE id = @threadId`,
);

const moved = (name: string): string => `${name} = ${name} + @count * (${name} >= @position)`;
const REACH_IN_THREAD = 'blockId IN (SELECT id FROM memory_block WHERE threadId = @threadId)';
const MAKE_ROOM = [
  `UPDATE memory_block SET ${moved('position')}, ${moved('lastPosition')}
   WHERE threadId = @threadId AND coalesce(lastPosition, position) >= @position`,
  `UPDATE summary_reach SET ${moved('position')}, ${moved('lastPosition')},
     messages = messages + @count * (position < @position) WHERE ${REACH_IN_THREAD} AND lastPosition >= @position`,
  'UPDATE consolidation SET treeEnd = treeEnd + @count WHERE threadId = @threadId AND treeEnd > @position',
].map(write<[Place & { count: number }]>);

/** Moves up all that is at a position or past it, with the episodes over that. */
export function makeRoom(ctx: WithStore, gap: Place & { count: number }): void {
  for (const step of MAKE_ROOM) step(ctx, gap);
}

/** A card names the turn before it, and a trigger makes it again when its block is written to. */
export const renewCardAfter = write<[Place]>(
  `UPDATE memory_block SET role = role WHERE seq = (
     SELECT seq FROM memory_block WHERE ${IN_THREAD} AND position > @position AND +status != 'unlisted' ORDER BY position LIMIT 1)`,
);
export const extractAgainFrom = write<[Place]>(
  `UPDATE consolidation SET extractedEnd = @position, extractedChars = 0 WHERE threadId = @threadId AND extractedEnd >= @position`,
);

// Changing them

export const setRole = write<[role: Role, id: string]>('UPDATE memory_block SET role = ? WHERE id = ?');
export const setMessageText = write<[text: string, id: string]>(
  'UPDATE memory_block SET text = ?, summary = NULL WHERE id = ?',
);
export const setListed = write<[listed: boolean, ids: IdList]>(
  `UPDATE memory_block SET status = iif(?, 'active', 'unlisted') WHERE id ${among()}`,
);
/** Each call that was shown this message now counts one more than there is, which is how a spoilt summary is known. */
export const spoilSummariesOver = write<[Place]>(
  `UPDATE summary_reach SET messages = messages + 1 WHERE ${REACH_IN_THREAD} AND @position BETWEEN position AND lastPosition`,
);
export const recordRetirement = write<[blockId: string, importId: string]>(
  'INSERT OR REPLACE INTO import_retirement VALUES (?, ?)',
);
export const dropRetirements = write<[ids: IdList]>(`DELETE FROM import_retirement WHERE blockId ${among()}`);
export const retiredBy = column<string, [importId: string]>('SELECT blockId FROM import_retirement WHERE importId = ?');
export const importedInto = column<string, [Audience, threadIds: IdList]>(
  `SELECT id FROM visible(memory_block) WHERE threadId ${among()} AND level = 'message' AND +status = 'active'
     AND origin IN ('import', 'hook')`,
);
export const awaitsChange = exists<[Audience, blockId: string]>(
  `SELECT 1 FROM proposal_target CROSS JOIN visible(proposal) AS proposal ON id = proposalId
   WHERE blockId = ? AND +state = 'pending' AND kind = 'revise'`,
);
export const pendingPrunesOf = column<string, [Audience, blockId: string]>(
  `SELECT id FROM proposal_target CROSS JOIN visible(proposal) AS proposal ON id = proposalId
   WHERE blockId = ? AND +state = 'pending' AND kind = 'prune' AND origin = 'import'`,
);

// Copies of a message in the forks of its conversation

export const OWN_CONVERSATION = '';

export const noteCopy = write<[blockId: string, conversation: string]>(
  'INSERT OR IGNORE INTO import_fork VALUES (?, ?, 1)',
);
export const setStanding = write<[blockId: string, conversation: string, stands: boolean]>(
  'INSERT OR REPLACE INTO import_fork VALUES (?, ?, ?)',
);
export const standsOutside = exists<[{ blockId: string; conversation: string | null }]>(
  `SELECT 1 FROM import_fork WHERE blockId = @blockId AND stands AND conversation IS NOT @conversation
   UNION ALL SELECT 1 WHERE @conversation IS NOT '${OWN_CONVERSATION}'
     AND NOT EXISTS (SELECT 1 FROM import_fork WHERE blockId = @blockId AND conversation = '${OWN_CONVERSATION}')`,
);

export const recordWithdrawal = write<[proposalId: string, importId: string]>(
  'INSERT OR REPLACE INTO import_withdrawal VALUES (?, ?)',
);

export const withdrawnBy = column<string, [importId: string]>(
  'SELECT proposalId FROM import_withdrawal WHERE importId = ?',
);
