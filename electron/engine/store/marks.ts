import type { Store } from './store.ts';

/** A named number that outlives the process: a counter, a watermark or a time. It is 0 until it is set. */
export function readMark(store: Store, name: string): number {
  return store.number('SELECT value FROM mark WHERE name = ?', name);
}

export function writeMark(store: Store, name: string, value: number): void {
  store.run('INSERT INTO mark VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value', name, value);
}

export function nextCount(store: Store, name: string): number {
  return store.number(
    'INSERT INTO mark VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1 RETURNING value',
    name,
  );
}
