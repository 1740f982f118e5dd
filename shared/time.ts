/** Milliseconds since 1970, in UTC. A field that holds one is named `at`, or ends in `At`, `From` or `Until`. */
export type Instant = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoInstant(at: Instant): string {
  return new Date(at).toISOString().replace('.000Z', 'Z');
}

/**
 * The calendar day here or, for what was said `utcOffset` minutes ahead of UTC, there.
 * An offset of 0 names no place: it is how most programs stamp a time, wherever they run.
 */
export function isoDay(at: Instant, utcOffset: number | null = null): string {
  if (utcOffset) return utcDay(at + utcOffset * MINUTE);
  const here = new Date(at);
  const digits = (value: number, width: number): string => String(value).padStart(width, '0');
  return `${digits(here.getFullYear(), 4)}-${digits(here.getMonth() + 1, 2)}-${digits(here.getDate(), 2)}`;
}

function utcDay(at: Instant): string {
  return new Date(at).toISOString().slice(0, 10);
}

/** The day of a fact's `validFrom` or `validUntil`. Format 1 kept a day as its midnight in UTC. */
export function factDay(at: Instant): string {
  return at % DAY === 0 ? utcDay(at) : isoDay(at);
}

export function factDayIfAny(at: Instant | null = null): string | null {
  return at === null ? null : factDay(at);
}

/**
 * What a day that was typed or extracted stands for, here: a fact holds from the start of its first day to the end of
 * its last. Null unless it is a real day, written as 2026-05-15.
 */
export function instantOfDay(day: string, edge: 'start' | 'end'): Instant | null {
  const noon = new Date(`${day}T12:00`);
  // Date takes 30 February for a day in March.
  if (Number.isNaN(noon.getTime()) || isoDay(noon.getTime()) !== day) return null;
  return edge === 'start' ? noon.setHours(0) : noon.setHours(24) - 1;
}

const WEEKDAY = new Intl.DateTimeFormat('en', { weekday: 'long', timeZone: 'UTC' });

/** As `Friday 2026-05-15`, so that a model can count to "Sunday" from it. */
export function namedDay(at: Instant, utcOffset: number | null = null): string {
  const day = isoDay(at, utcOffset);
  return `${WEEKDAY.format(new Date(day))} ${day}`;
}

export function localUtcOffset(at: Instant): number {
  return 0 - new Date(at).getTimezoneOffset();
}

export function startOfLocalDay(at: Instant): Instant {
  return new Date(at).setHours(0, 0, 0, 0);
}
