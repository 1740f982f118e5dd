import type { Broadcast, WorkingEntry } from '#shared/api/threads.ts';
import type { Instant } from '#shared/time.ts';
import { insert, row, rows, value, write } from './query.ts';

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

// Broadcasts

export const insertBroadcast = insert<Omit<Broadcast, 'id' | 'deliveries'>>('broadcast');
export const insertDelivery = insert<{ threadId: string; broadcastId: number }>('broadcast_delivery');
export const unheardBy = rows<{ title: string; text: string }, [threadId: string]>(
  `SELECT title, text FROM broadcast_delivery AS delivery CROSS JOIN broadcast ON broadcast.id = broadcastId
   CROSS JOIN thread ON thread.id = broadcast.threadId WHERE delivery.threadId = ? AND deliveredAt IS NULL ORDER BY broadcastId`,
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
export const dropBroadcastsBefore = write<[at: Instant]>('DELETE FROM broadcast WHERE at < ?');

// Working memory

/** Newest first. */
export const workingMemory = rows<WorkingEntry, [now: Instant]>(
  'SELECT * FROM working_memory WHERE expiresAt > ? ORDER BY expiresAt DESC, key LIMIT 200',
);
export const readWorking = value<string, [key: string, now: Instant]>(
  'SELECT value FROM working_memory WHERE key = ? AND expiresAt > ?',
);
export const writeWorking = write<[WorkingEntry]>(
  'INSERT OR REPLACE INTO working_memory VALUES (@key, @value, @threadId, @expiresAt)',
);
export const dropExpiredWorking = write<[now: Instant]>('DELETE FROM working_memory WHERE expiresAt <= ?');
