import type { Broadcast, WorkingEntry } from '#shared/api/threads.ts';
import type { Instant } from '#shared/time.ts';
import { among, column, type IdList, insert, row, rows, value, write } from './query.ts';
import { PEERS } from './threads.ts';
import type { Audience } from './visibility.ts';

export interface Fork {
  threadId: string;
  /** The tool call that waits for it; null if the parent went on. */
  callId: string | null;
  tools: string[];
}

export const insertFork = insert<Fork>('fork');
export const findFork = row<Fork, [threadId: string]>('SELECT * FROM fork WHERE threadId = ?', { tools: 'json' });
export const forksToReport = rows<Omit<Fork, 'tools'>, [parentId: string]>(
  'SELECT threadId, callId FROM thread CROSS JOIN fork ON threadId = id WHERE parentId = ? AND reportedAt IS NULL ORDER BY thread.rowid',
);
export const markReported = write<[at: Instant, threadId: string]>('UPDATE fork SET reportedAt = ? WHERE threadId = ?');
/** Its result is due again, or is due elsewhere. */
export const expectReport = write<[callId: string | null, threadId: string]>(
  'UPDATE fork SET callId = ?, reportedAt = NULL WHERE threadId = ?',
);
export const setForkParent = write<[parentId: string, id: string]>('UPDATE thread SET parentId = ? WHERE id = ?');

// Broadcasts

export const insertBroadcast = insert<Omit<Broadcast, 'id' | 'deliveries'>>('broadcast');
export const insertDelivery = insert<{ threadId: string; broadcastId: number }>('broadcast_delivery');
/** Either end may have been moved to another project since it was sent. */
export const unheardBy = rows<{ title: string; text: string }, [Audience]>(
  `SELECT title, text FROM broadcast_delivery AS delivery CROSS JOIN broadcast ON broadcast.id = broadcastId
   CROSS JOIN thread ON thread.id = broadcast.threadId 
   WHERE delivery.threadId = @threadId AND deliveredAt IS NULL AND scope IS @scope ORDER BY broadcastId`,
);
export const markHeard = write<[at: Instant, threadId: string]>(
  'UPDATE broadcast_delivery SET deliveredAt = ? WHERE threadId = ? AND deliveredAt IS NULL',
);
export const broadcastsSince = rows<Broadcast, [since: Instant]>(
  `SELECT *, (SELECT json_group_array(json_object('threadId', threadId, 'deliveredAt', deliveredAt))
     FROM broadcast_delivery WHERE broadcastId = sent.id) AS deliveries
   FROM (SELECT * FROM broadcast WHERE at >= ? ORDER BY id DESC LIMIT 200) AS sent ORDER BY id`,
  { deliveries: 'json' },
);
export const sendersHeardBy = column<string, [threadIds: IdList]>(
  `SELECT DISTINCT broadcast.threadId FROM broadcast_delivery AS delivery CROSS JOIN broadcast ON id = broadcastId
   WHERE delivery.threadId ${among()} AND deliveredAt IS NOT NULL`,
);
export const dropBroadcastsBefore = write<[at: Instant, spared: number]>(
  'DELETE FROM broadcast WHERE at < ? AND id <= (SELECT max(id) FROM broadcast) - ?',
);

// Working memory

const ENTRIES = `SELECT key, value, threadId, expiresAt, scope FROM working_memory AS entry
  CROSS JOIN thread ON thread.id = threadId WHERE expiresAt > ?`;
const NEWEST = 'ORDER BY entry.rowid DESC LIMIT 200';

export const allWorkingMemory = rows<WorkingEntry, [now: Instant]>(`${ENTRIES} ${NEWEST}`);
export const workingMemory = rows<WorkingEntry, [now: Instant, Audience]>(`${ENTRIES} AND ${PEERS} ${NEWEST}`);
export const readWorking = value<string, [now: Instant, key: string, Audience]>(
  `SELECT value FROM (${ENTRIES} AND key = ? AND ${PEERS} ${NEWEST})`,
);
export const dropWorking = write<[key: string, Audience]>(
  `DELETE FROM working_memory WHERE key = ? AND EXISTS (SELECT 1 FROM thread WHERE id = threadId AND ${PEERS})`,
);
export const insertWorking = insert<Omit<WorkingEntry, 'scope'>>('working_memory');
export const dropExpiredWorking = write<[now: Instant, spared: number]>(
  'DELETE FROM working_memory WHERE expiresAt <= ? AND rowid <= (SELECT max(rowid) FROM working_memory) - ?',
);
export const expireWorkingBy = write<[{ latest: Instant }]>(
  'UPDATE working_memory SET expiresAt = @latest WHERE expiresAt > @latest',
);
