import type { Answer } from '#shared/api/chat.ts';
import type { Block } from '#shared/memory.ts';
import { BLOCKS } from './conditions.ts';
import { among, type IdList, insert, row, rows, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

/** What is kept of how an answer came about. */
export interface StoredAnswer extends Pick<Answer, 'ending' | 'steps' | 'lexicalOnly' | 'toForget'> {
  /** The messages that it answers. */
  askedIds: string[];
  /** Every memory that the model has been shown, and so may cite. */
  givenIds: string[];
  /** So many of those, from the start, were standing memory. */
  standingCount: number;
  proposalIds: string[];
  forkIds: string[];
}

export const insertAnswer = insert<StoredAnswer & { messageId: string; projects: number }>('answer');
export const findAnswer = row<StoredAnswer, [messageId: string]>('SELECT * FROM answer WHERE messageId = ?', {
  lexicalOnly: 'boolean',
  steps: 'json',
  askedIds: 'json',
  givenIds: 'json',
  proposalIds: 'json',
  forkIds: 'json',
  toForget: 'json',
});
export const proposalsInAnswers = rows<{ messageId: string; id: string }, [Audience, threadId: string]>(
  `SELECT messageId, value AS id FROM visible(memory_block) AS block CROSS JOIN answer ON messageId = block.id, json_each(proposalIds)
   WHERE threadId = ? AND level = 'message' AND position IS NOT NULL AND proposalIds != '[]'`,
);
export const stepsCutShortIn = rows<Pick<StoredAnswer, 'steps'> & { id: string }, [Audience, threadId: string]>(
  `SELECT id, steps FROM visible(memory_block) AS block CROSS JOIN answer ON messageId = block.id
   WHERE threadId = ? AND level = 'message' AND position IS NOT NULL AND ending != 'complete' AND steps != '[]'`,
  { steps: 'json' },
);
export const setAsked = write<[askedIds: IdList, messageId: string]>(
  'UPDATE answer SET askedIds = ? WHERE messageId = ?',
);

/** An answer, without its words. One that was left has no position. */
export interface AnswerFacts extends Pick<Block, 'id' | 'seq' | 'scope' | 'status' | 'position' | 'madeBy'> {
  threadId: string;
  isBlank: boolean;
  /** How many projects it drew on. If any, its scope is one of them. */
  projects: number;
  forkIds: string[];
}

const ANSWERS = `SELECT id, seq, threadId, scope, status, position, madeBy, octet_length(text) = 0 AS isBlank, projects, forkIds
  FROM visible(memory_block) AS block CROSS JOIN answer ON messageId = block.id WHERE threadId ${among()} AND level = 'message'`;
const FACTS = { isBlank: 'boolean', forkIds: 'json' } as const;
export const answersIn = rows<AnswerFacts, [Audience, threadIds: IdList]>(ANSWERS, FACTS);
export const answersFromProjects = rows<AnswerFacts, [Audience, threadIds: IdList]>(
  `${ANSWERS} AND projects > 0`,
  FACTS,
);

// A message's place

/** Naming the status, even unchanged, has the message's card made again. */
export const placeMessage = write<[Pick<Block, 'id' | 'position' | 'status'>]>(
  'UPDATE memory_block SET position = @position, status = @status WHERE id = @id',
);
export const setMessageScope = write<[scope: string | null, id: string]>(
  'UPDATE memory_block SET scope = ? WHERE id = ?',
);
export const setMessageThread = write<[threadId: string, id: string]>(
  'UPDATE memory_block SET threadId = ? WHERE id = ?',
);
export const setProposalThread = write<[threadId: string, id: string]>('UPDATE proposal SET threadId = ? WHERE id = ?');
export const setEpisodeScopes = write<[scope: string | null, threadId: string]>(
  `UPDATE memory_block SET scope = ? WHERE threadId = ? AND level = 'episode'`,
);
/** Puts the notes that were taken in some threads, and are in no project, into one. */
export const narrowNotes = write<[Audience, scope: string | null, threadIds: IdList]>(
  `UPDATE memory_block SET scope = ? WHERE +level = 'knowledge' AND +tier = 'stm' AND +scope IS NULL AND id IN (
     SELECT blockId FROM visible(memory_block) AS said CROSS JOIN source ON sourceId = said.id WHERE said.threadId ${among()})`,
);

// Versions that were left

export interface LeftMessage extends Pick<Block, 'status'> {
  messageId: string;
  threadId: string;
  branch: number;
  branchAt: number;
  position: number;
  /** The user wrote it, and it had not yet been read for memories. */
  unread: boolean;
  /** The proposals and reminders that come back with it. */
  withdrawnIds: string[];
}

const LEFT = { unread: 'boolean', withdrawnIds: 'json' } as const;
export const insertLeft = insert<LeftMessage>('left_message');
export const dropLeft = write<[messageId: string]>('DELETE FROM left_message WHERE messageId = ?');
export const findLeft = row<LeftMessage, [messageId: string]>('SELECT * FROM left_message WHERE messageId = ?', LEFT);
export const leftIn = rows<LeftMessage, [threadId: string]>(
  'SELECT * FROM left_message WHERE threadId = ? ORDER BY position, branch',
  LEFT,
);

// A reply in the making, as JSON

export const turnState = value<string, [threadId: string]>('SELECT state FROM turn WHERE threadId = ?');
export const insertTurn = insert<{ threadId: string; state: object }>('turn');
export const updateTurn = write<[{ threadId: string; state: object }]>(
  'UPDATE turn SET state = @state WHERE threadId = @threadId',
);
export const dropTurn = write<[threadId: string]>('DELETE FROM turn WHERE threadId = ?');
export const savedWords = value<string, [threadId: string]>('SELECT text FROM turn_words WHERE threadId = ?');
export const saveWords = write<[text: string, threadId: string]>(
  'INSERT OR REPLACE INTO turn_words SELECT threadId, ? FROM turn WHERE threadId = ?',
);
export const dropWords = write<[threadId: string]>('DELETE FROM turn_words WHERE threadId = ?');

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
