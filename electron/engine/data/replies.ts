import type { Answer } from '#shared/api/chat.ts';
import type { Block } from '#shared/memory.ts';
import { BLOCKS } from './conditions.ts';
import { among, type IdList, insert, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

/** What is kept of how an answer came about. */
export interface StoredAnswer extends Pick<Answer, 'ending' | 'steps' | 'lexicalOnly'> {
  /** The messages that it answers. */
  askedIds: string[];
  /** Every memory that the model has been shown, and so may cite. */
  givenIds: string[];
  proposalIds: string[];
  forkIds: string[];
}

export const insertAnswer = insert<StoredAnswer & { messageId: string }>('answer');
export const findAnswer = row<StoredAnswer, [messageId: string]>('SELECT * FROM answer WHERE messageId = ?', {
  lexicalOnly: 'boolean',
  steps: 'json',
  askedIds: 'json',
  givenIds: 'json',
  proposalIds: 'json',
  forkIds: 'json',
});
export const proposalsInAnswers = rows<{ messageId: string; id: string }, [Audience, threadId: string]>(
  `SELECT messageId, value AS id FROM visible(memory_block) AS block CROSS JOIN answer ON messageId = block.id, json_each(proposalIds)
   WHERE threadId = ? AND level = 'message' AND proposalIds != '[]'`,
);

// A reply in the making, as JSON

export const turnState = value<string, [threadId: string]>('SELECT state FROM turn WHERE threadId = ?');
export const insertTurn = insert<{ threadId: string; state: object }>('turn');
export const updateTurn = write<[{ threadId: string; state: object }]>(
  'UPDATE turn SET state = @state WHERE threadId = @threadId',
);
export const dropTurn = write<[threadId: string]>('DELETE FROM turn WHERE threadId = ?');

// Messages that no turn has taken up

export const awaitAnswer = write<[messageId: string]>(
  'INSERT OR IGNORE INTO unanswered SELECT id, threadId FROM memory_block WHERE id = ?',
);
export const unansweredIn = rows<Block, [Audience, threadId: string]>(
  `${BLOCKS} WHERE id IN (SELECT messageId FROM unanswered WHERE threadId = ?) ORDER BY position`,
);
export const markAnswered = write<[messageIds: IdList]>(`DELETE FROM unanswered WHERE messageId ${among()}`);

// What is typed and not yet sent

export const allDrafts = rows<{ key: string; text: string }>('SELECT key, text FROM chat_draft');
export const setDraft = write<[key: string, threadId: string | null, text: string]>(
  'INSERT OR REPLACE INTO chat_draft VALUES (?, ?, ?)',
);
export const dropDraft = write<[key: string]>('DELETE FROM chat_draft WHERE key = ?');
