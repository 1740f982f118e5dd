import { value, write } from './query.ts';

/** A fork has its conversation's. */
export const chosenModelOf = value<string, [threadId: string]>(
  `WITH RECURSIVE line (id) AS (SELECT ? UNION SELECT parentId FROM line CROSS JOIN thread ON thread.id = line.id)
   SELECT model FROM line CROSS JOIN thread_model ON threadId = line.id`,
);
export const setChosenModel = write<[threadId: string, model: string]>(
  'INSERT OR REPLACE INTO thread_model VALUES (?, ?)',
);
export const dropChosenModel = write<[threadId: string]>('DELETE FROM thread_model WHERE threadId = ?');
