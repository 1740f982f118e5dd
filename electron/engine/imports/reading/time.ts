import { parse as parseWords } from 'chrono-node/en';
import type { DateOrder } from '#shared/api/imports.ts';
import { localUtcOffset } from '#shared/time.ts';

/** When something was said, and how far the speaker's clock was ahead of UTC, where the file tells. */
export interface Moment {
  at: number;
  utcOffsetMinutes: number | null;
}

/** Epoch times above this are milliseconds: as seconds it would be the year 5138. */
const SECONDS_BELOW = 1e11;
const LATEST = Date.UTC(9999, 11, 31);
const LONGEST_DATE = 80;
const CLOCK = String.raw`(?:[T ]\s*(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:[.,]\d+)?))?\s*(?<half>[AP]M)?\s*(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?`;
const YEAR_FIRST = new RegExp(String.raw`^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)${CLOCK}$`, 'i');
const DOTTED = new RegExp(String.raw`^(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})${CLOCK}$`, 'i');
const YEAR_LAST = /^(\d\d?)[-/](\d\d?)[-/](\d{4}),?((?:[T ].*)?)$/;

/** Reads ISO, epoch and spelled-out times. One with no zone is local. 01/02/2024 could be either day, so is not read. */
export function readMoment(value: unknown): Moment | null {
  if (typeof value === 'number') return fromEpoch(value);
  if (typeof value !== 'string' || value.length > LONGEST_DATE) return null;
  const text = value.trim();
  if (/^\d{9,}(\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  const fields = (YEAR_FIRST.exec(text) ?? DOTTED.exec(text))?.groups;
  return fields ? fromFields(fields) : fromWords(text);
}

/** A service stamps messages in its own zone, which says nothing of where the speaker was. */
export function readServerMoment(value: unknown): Moment | null {
  const moment = readMoment(value);
  return moment && !isUnset(value) ? momentAt(moment.at) : null;
}

export function momentAt(at: number): Moment {
  return { at, utcOffsetMinutes: null };
}

/** What programs write where they have no time: nothing, zero, or the first day of their calendar. */
export function isUnset(value: unknown): boolean {
  if (typeof value === 'number') return value <= 0;
  return typeof value === 'string'
    ? /^\s*(0?\s*$|0001-01-01|1970-01-01[T ]00:00:00(\.0+)?(Z|\+00))/.test(value)
    : !value;
}

/** As `readMoment`, and also 01/02/2024, where only one order gives a date or the user has said which. */
export function readInOrder(written: unknown, order: DateOrder | undefined): Moment | 'ambiguous' | null {
  const value = typeof written === 'string' ? written.replace(/\s/g, ' ') : written;
  const [, first, second, year, clock] = (typeof value === 'string' && YEAR_LAST.exec(value.trim())) || [];
  if (!year) return readMoment(value);
  const dmy = readMoment(`${year}-${second ?? ''}-${first ?? ''}${clock ?? ''}`);
  const mdy = readMoment(`${year}-${first ?? ''}-${second ?? ''}${clock ?? ''}`);
  if (!dmy || !mdy || dmy.at === mdy.at) return dmy ?? mdy;
  return order === 'dmy' ? dmy : order === 'mdy' ? mdy : 'ambiguous';
}

/** The last moment of something that holds "until" a time. A day with no clock is included whole. */
export function readExpiry(value: unknown, order: DateOrder | undefined): ReturnType<typeof readInOrder> {
  const moment = readInOrder(value, order);
  if (!moment || moment === 'ambiguous' || typeof value !== 'string' || /:|^\s*\d{9}/.test(value)) return moment;
  const day = new Date(moment.at);
  return momentAt(day.setDate(day.getDate() + 1) - 1);
}

function fromEpoch(epoch: number): Moment | null {
  const at = Math.round(epoch < SECONDS_BELOW ? epoch * 1000 : epoch);
  return at >= 0 && at <= LATEST ? momentAt(at) : null;
}

function fromFields(fields: Partial<Record<string, string>>): Moment | null {
  const field = (name: string): number => Number(fields[name]?.replace(',', '.') ?? 0);
  const [year, month, day, minute] = [field('year'), field('month') - 1, field('day'), field('minute')];
  const hour = fields.half ? (field('hour') % 12) + (/p/i.test(fields.half) ? 12 : 0) : field('hour');
  const milliseconds = Math.floor(field('second') * 1000 + 1e-6);
  const onTheClock = new Date(Date.UTC(year, month, day, hour, minute));
  // Date carries 30 February into March without complaint.
  if (onTheClock.getUTCMonth() !== month || onTheClock.getUTCDate() !== day || minute > 59 || year < 1000) return null;
  const offset = fields.zone
    ? offsetOf(fields.zone)
    : localUtcOffset(new Date(year, month, day, hour, minute).getTime());
  return { at: onTheClock.getTime() + milliseconds - offset * 60_000, utcOffsetMinutes: offset };
}

function fromWords(text: string): Moment | null {
  if (!/[a-z]{3}/i.test(text) || !/\d{4}/.test(text) || text.includes('/')) return null;
  const start = parseWords(text)[0]?.start;
  if (!start?.isCertain('year') || !start.isCertain('day')) return null;
  const date = start.date();
  if (!start.isCertain('hour')) date.setHours(0, 0, 0, 0);
  return { at: date.getTime(), utcOffsetMinutes: start.get('timezoneOffset') ?? localUtcOffset(date.getTime()) };
}

function offsetOf(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zone) ?? [];
  const size = Number(hours) * 60 + Number(minutes);
  return sign === '-' ? 0 - size : size;
}
