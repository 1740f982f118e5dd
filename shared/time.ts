/** Milliseconds since 1970, in UTC. A field that holds one is named `at`, or ends in `At`, `From` or `Until`. */
export type Instant = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function isoInstant(at: Instant): string {
  return new Date(at).toISOString().replace('.000Z', 'Z');
}

/** The calendar day at a place that is `utcOffset` minutes ahead of UTC. */
export function isoDay(at: Instant, utcOffset: number | null = 0): string {
  return new Date(at + (utcOffset ?? 0) * MINUTE).toISOString().slice(0, 10);
}

export function localUtcOffset(at: Instant): number {
  return 0 - new Date(at).getTimezoneOffset();
}

export function startOfLocalDay(at: Instant): Instant {
  return new Date(at).setHours(0, 0, 0, 0);
}
