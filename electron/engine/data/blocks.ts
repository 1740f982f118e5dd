import { ReverieError } from '#shared/errors.ts';
import type { Block, NoteType, Role } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import { BLOCKS, MEMORY, NOTE, WEIGHT } from './conditions.ts';
import { amount, column, exists, type IdList, insert, row, rows, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { Audience } from './visibility.ts';

const MESSAGES = `${BLOCKS} WHERE threadId = ? AND level = 'message'`;
const END = Number.MAX_SAFE_INTEGER;

export const findBlock = row<Block, [Audience, id: string]>(`${BLOCKS} WHERE id = ?`);
export const blockAt = row<Block, [Audience, seq: number]>(`${BLOCKS} WHERE seq = ?`);
/** In the order asked for, leaving out any that are gone. */
export const findBlocks = rows<Block, [Audience, ids: IdList]>(
  'SELECT block.* FROM json_each(?) CROSS JOIN visible(memory_block) AS block ON block.id = value',
);
export const hasBlock = exists<[Audience, id: string]>('SELECT 1 FROM visible(memory_block) WHERE id = ?');
export const newestSeq = amount<[Audience]>('SELECT max(seq) FROM visible(memory_block)');

/** One that the audience may not see answers as an unknown one does. */
export function getBlock(ctx: WithStore, audience: Audience, id: string): Block {
  const block = findBlock(ctx, audience, id);
  if (!block) throw new ReverieError('not-found', 'There is no memory with that id. It may have been forgotten.');
  return block;
}

export const insertBlockRow = insert<Omit<Block, 'seq'>>('memory_block');
/** Not for a memory: the store refuses that to all but forgetting. */
export const deleteBlock = write<[id: string]>('DELETE FROM memory_block WHERE id = ?');
export const knownScopes = column<string, [Audience]>(
  `SELECT DISTINCT scope FROM visible(memory_block) WHERE scope IS NOT NULL
   UNION SELECT scope FROM visible(thread) WHERE scope IS NOT NULL ORDER BY 1 -- scans`,
);

// Memories

/** In a stable order, so that a prompt which starts with it caches. */
export const coreBlocks = rows<Block, [Audience]>(
  `${BLOCKS} WHERE level = 'core' AND tier = 'ltm' AND status = 'active' ORDER BY seq`,
);
export const newestMemories = rows<Block, [Audience, limit: number]>(
  `${BLOCKS} WHERE ${MEMORY} ORDER BY +seq DESC LIMIT ?`,
);
export const memoryTexts = rows<Pick<Block, 'id' | 'text'>, [Audience]>(
  `SELECT id, text FROM visible(memory_block) WHERE ${MEMORY}`,
);
export const projectKnowledge = rows<Block, [Audience, scope: string | null, limit: number]>(
  `${BLOCKS} WHERE level = 'knowledge' AND tier = 'ltm' AND status = 'active' AND scope = ? ORDER BY citations DESC, seq DESC LIMIT ?`,
);
export const knowledgeByPreference = rows<Block, [Audience, limit: number]>(
  `${BLOCKS} WHERE level = 'knowledge' AND tier = 'ltm' AND status = 'active' ORDER BY type = 'preference' DESC, seq DESC LIMIT ?`,
);

// Notes

export const sameOpenNote = row<Block, [Audience, type: NoteType, scope: string | null, text: string]>(
  `${BLOCKS} WHERE ${NOTE} AND resolvedAt IS NULL AND type = ? AND scope IS ? AND text = ?`,
);
const PROPOSALS_FOR_IT = `SELECT 1 FROM proposal_target CROSS JOIN visible(proposal) AS proposal ON proposal.id = proposalId
  WHERE blockId = block.id`;
/** Those that have never been proposed for promotion, nor taken out of long-term memory. */
export const notesCited = rows<Block, [Audience, times: number]>(
  `${BLOCKS} WHERE ${NOTE} AND citations >= ? AND NOT EXISTS (${PROPOSALS_FOR_IT} AND kind IN ('promote', 'demote'))`,
);
export const notesNotUnderReview = rows<Block, [Audience]>(
  `${BLOCKS} WHERE ${NOTE} AND NOT EXISTS (${PROPOSALS_FOR_IT} AND state = 'pending' AND kind != 'link')`,
);
export const archivedNotesWeighing = column<string, [Audience, { now: Instant; least: number }]>(
  `SELECT id FROM visible(memory_block) WHERE level = 'knowledge' AND tier = 'stm' AND status = 'archived' AND ${WEIGHT} >= @least`,
);
export const archiveNote = write<[id: string]>(`UPDATE memory_block SET status = 'archived' WHERE id = ?`);
export const reviveNote = write<[id: string]>(
  `UPDATE memory_block SET status = 'active' WHERE id = ? AND status = 'archived'`,
);
export const noteRetry = write<[blockId: string, subject: string]>('INSERT OR REPLACE INTO retry VALUES (?, ?)');
export const hasOpenRetry = exists<[Audience, subject: string]>(
  'SELECT 1 FROM retry CROSS JOIN visible(memory_block) ON id = blockId WHERE subject = ? AND resolvedAt IS NULL',
);
export const settleRetries = write<[at: Instant, subject: string]>(
  'UPDATE memory_block SET resolvedAt = ? WHERE resolvedAt IS NULL AND id IN (SELECT blockId FROM retry WHERE subject = ?)',
);

// Messages

const before = rows<Block, [Audience, string, number, number]>(
  `${MESSAGES} AND position < ? ORDER BY position DESC LIMIT ?`,
);
const after = rows<Block, [Audience, string, number, number]>(`${MESSAGES} AND position > ? ORDER BY position LIMIT ?`);

/** The `count` messages that come before a position, or that end the thread, in order. */
export function messagesBefore(
  ctx: WithStore,
  audience: Audience,
  threadId: string,
  count: number,
  position = END,
): Block[] {
  return before(ctx, audience, threadId, position, count).reverse();
}

/** A count of -1 gives them all. */
export function messagesAfter(
  ctx: WithStore,
  audience: Audience,
  threadId: string,
  count: number,
  position: number,
): Block[] {
  return after(ctx, audience, threadId, position, count);
}

export const lastMessageBy = row<Block, [Audience, threadId: string, role: Role]>(
  `${MESSAGES} AND role = ? ORDER BY position DESC LIMIT 1`,
);
export const messageSaying = row<Block, [Audience, threadId: string, text: string]>(`${MESSAGES} AND text = ?`);
export const countMessages = amount<[Audience, threadId: string, first: number, last: number]>(
  `SELECT count(*) FROM visible(memory_block) WHERE threadId = ? AND level = 'message' AND position BETWEEN ? AND ?`,
);
/** Reverie's own notices are not part of what anybody said. */
const SPOKEN = `${MESSAGES} AND +status = 'active' AND role != 'system'`;
export const spokenFrom = rows<Block, [Audience, threadId: string, position: number, limit: number]>(
  `${SPOKEN} AND position >= ? ORDER BY position LIMIT ?`,
);
/** The nearest first. */
export const spokenBefore = rows<Block, [Audience, threadId: string, position: number, limit: number]>(
  `${SPOKEN} AND position < ? ORDER BY position DESC LIMIT ?`,
);
export const moveToScope = write<[{ threadId: string; scope: string | null }]>(
  `UPDATE memory_block SET scope = @scope WHERE threadId = @threadId AND tier = 'stm' AND scope IS NOT @scope`,
);

/** The starts of some 200 of the user's messages, from all through the store. */
export const sampleOfMessages = column<string, [Audience]>(
  `WITH RECURSIVE step(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM step WHERE n < 199)
   SELECT DISTINCT substr(text, 1, 400) FROM step CROSS JOIN visible(memory_block) AS block ON block.seq = (
     SELECT seq FROM visible(memory_block) WHERE seq > n * (SELECT max(seq) FROM block_card) / 200 AND role = 'user' LIMIT 1)`,
);
