import type { SentRequest } from '#shared/api/standing.ts';
import { insert, row, value, write } from './query.ts';
import type { Audience } from './visibility.ts';

export const insertSentRequest = insert<{ seq: number; messageId: string; request: SentRequest }>('sent_request');
export const keepNewestRequests = write<[count: number]>(
  'DELETE FROM sent_request WHERE seq <= (SELECT seq FROM sent_request ORDER BY seq DESC LIMIT 1 OFFSET ?)',
);
export const sentRequestOf = row<{ request: SentRequest }, [messageId: string]>(
  'SELECT request FROM sent_request WHERE messageId = ?',
  { request: 'json' },
);
/** Of one conversation, or of any. */
export const lastAnswerWithRequest = value<string, [Audience, { threadId: string | null }]>(
  `SELECT messageId FROM sent_request CROSS JOIN visible(memory_block) AS block ON block.id = messageId
   WHERE @threadId IS NULL OR +threadId = @threadId ORDER BY sent_request.seq DESC LIMIT 1`,
);
