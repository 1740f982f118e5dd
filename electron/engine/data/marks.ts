import { amount, write } from './query.ts';

/** A mark is a named number that outlives the process: a counter, a watermark or a time. It is 0 until it is set. */
export const readMark = amount<[name: string]>('SELECT value FROM mark WHERE name = ?');
export const writeMark = write<[name: string, value: number]>(
  'INSERT INTO mark VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value',
);
export const nextCount = amount<[name: string]>(
  'INSERT INTO mark VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value',
);
