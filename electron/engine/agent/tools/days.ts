import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { type Instant, instantOfDay } from '#shared/time.ts';

/** A day as a model gives it to a tool. It is the user's own day. */
export const Day = z.string().trim().max(40);

/** Null for none. Some models fill a field that they mean to leave out with an empty text. */
export function dayEdge(day: string | undefined, edge: 'start' | 'end'): Instant | null {
  if (!day) return null;
  const at = instantOfDay(day, edge);
  if (at === null) throw new ReverieError('invalid-input', `"${day}" is not a day. Write one as 2026-05-15.`);
  return at;
}
