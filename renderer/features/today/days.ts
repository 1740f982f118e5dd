import type { Item, Today } from '#shared/api/today.ts';
import { DAY, type Instant } from '#shared/time.ts';

/** The engine's day and zone, which a browser on another machine may not share. */
export type Here = Pick<Today, 'day'> & Partial<Pick<Today, 'zone'>>;

const WEEK = 7;

function daysFrom({ day: today }: Here, day: string): number {
  return (Date.parse(day) - Date.parse(today)) / DAY;
}

export function formatDay(day: string, parts: Intl.DateTimeFormatOptions): string {
  return new Date(day).toLocaleDateString(undefined, { ...parts, timeZone: 'UTC' });
}

function formatTime(at: Instant, { zone }: Here): string {
  return new Date(at).toLocaleTimeString(undefined, { timeStyle: 'short', timeZone: zone });
}

/** `Yesterday`, `Today`, `Tomorrow`, a weekday of the coming week, or else the date. */
export function nameOfDay(day: string, here: Here): string {
  const ahead = daysFrom(here, day);
  const near = ['Yesterday', 'Today', 'Tomorrow'][ahead + 1];
  if (near) return near;
  if (ahead > 0 && ahead < WEEK) return formatDay(day, { weekday: 'long' });
  const sameYear = day.slice(0, 4) === here.day.slice(0, 4);
  return formatDay(day, { day: 'numeric', month: 'short', year: sameYear ? undefined : 'numeric' });
}

function dayAt(at: Instant, { zone }: Here): string {
  // Sweden writes its dates as ISO 8601 does.
  return new Date(at).toLocaleDateString('sv-SE', { timeZone: zone });
}

/** When it needs the user next. A loop has a time only while it is snoozed. */
export function whenOf({ type, day, at, snoozed }: Item, here: Here): string | null {
  if (at !== null && (type === 'reminder' || snoozed))
    return `${nameOfDay(dayAt(at, here), here)}, ${formatTime(at, here)}`;
  return day && nameOfDay(day, here);
}

/** What is coming, under the headings that it has. */
export function byNearness(coming: readonly Item[], here: Here): Map<string, Item[]> {
  return Map.groupBy(coming, ({ day, at, snoozed }) => {
    const ahead = daysFrom(here, snoozed && at !== null ? dayAt(at, here) : (day ?? here.day));
    if (ahead <= 0) return 'Later today';
    return ahead <= WEEK ? 'Coming up' : 'Further ahead';
  });
}
