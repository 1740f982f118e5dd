import { Temporal } from 'temporal-polyfill';
import type { Instant } from '#shared/time.ts';
import type { RepeatRule } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';

/** The present, with the zone that the machine is in now. `Date` would keep the one that the process started in. */
export type Here = Temporal.ZonedDateTime;

export function hereAndNow({ clock }: Context): Here {
  return new Temporal.ZonedDateTime(
    BigInt(Math.floor(clock.now())) * 1_000_000n,
    clock.zone?.() ?? Temporal.Now.timeZoneId(),
  );
}

export function wallTime(at: Instant, here: Here): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(at)).toZonedDateTimeISO(here.timeZoneId);
}

export function dayOf(at: Instant, here: Here): string {
  return wallTime(at, here).toPlainDate().toString();
}

export function todayOf(here: Here): string {
  return here.toPlainDate().toString();
}

/** A time that the clocks skip comes an hour later, and one that they repeat comes the first time. */
export function instantOf(local: Temporal.PlainDateTime, here: Here): Instant {
  return local.toZonedDateTime(here.timeZoneId).epochMilliseconds;
}

/** The time after one of a rule's times or, with a direction of -1, the time before it. */
export function step(rule: RepeatRule, from: Temporal.PlainDateTime, direction: 1 | -1 = 1): Temporal.PlainDateTime {
  const count = rule.every * direction;
  if (rule.unit === 'day') return from.add({ days: count });
  if (rule.unit !== 'week') return from.add({ [`${rule.unit}s`]: count }).with({ day: rule.day });
  const weekdays = direction === 1 ? rule.weekdays : rule.weekdays.toReversed();
  const inThisWeek = weekdays.find((weekday) => (weekday - from.dayOfWeek) * direction > 0);
  const days = (inThisWeek ?? (weekdays[0] ?? from.dayOfWeek) + 7 * count) - from.dayOfWeek;
  return from.add({ days });
}

export const WEEKDAY_NAMES = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const LONG_DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full', timeZone: 'UTC' });

export function dayInWords(day: string): string {
  return LONG_DAY.format(new Date(day)).replace(',', '');
}

export function timeInWords(at: Instant, here: Here): string {
  const time = wallTime(at, here);
  return `${dayInWords(time.toPlainDate().toString())} at ${time.toPlainTime().toString({ smallestUnit: 'minute' })}`;
}

export function ruleInWords({ unit, every, weekdays }: RepeatRule): string {
  const period = every === 1 ? `every ${unit}` : `every ${every} ${unit}s`;
  if (unit !== 'week') return period;
  if (every === 1 && weekdays.join('') === '12345') return 'every weekday';
  const names = new Intl.ListFormat('en-GB').format(weekdays.flatMap((weekday) => WEEKDAY_NAMES[weekday - 1] ?? []));
  return every === 1 ? `every ${names}` : `${period} on ${names}`;
}
