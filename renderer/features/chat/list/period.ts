import { DAY, type Instant, startOfLocalDay } from '#shared/time.ts';

const MONTH = new Intl.DateTimeFormat(undefined, { month: 'long', year: 'numeric' });

/** The heading under which a conversation is listed. */
export function periodOf(at: Instant, now: Instant): string {
  // Rounded, since a day on which the clocks change is not 24 hours long.
  const daysAgo = Math.round((startOfLocalDay(now) - startOfLocalDay(at)) / DAY);
  if (daysAgo <= 0) return 'Today';
  if (daysAgo === 1) return 'Yesterday';
  return daysAgo < 7 ? 'Past week' : MONTH.format(at);
}
