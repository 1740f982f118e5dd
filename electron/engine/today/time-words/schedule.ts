import { casual } from 'chrono-node/en';
import { Temporal } from 'temporal-polyfill';
import { type Instant, MINUTE } from '#shared/time.ts';
import type { RepeatRule } from '../../data/index.ts';
import { dayInWords, type Here, instantOf, step, timeInWords } from '../calendar.ts';
import { type Choices, choicesIn, isFiller, USUAL_HOUR } from './choices.ts';
import { type Period, periodIn } from './period.ts';
import { refusal, respelled } from './spelling.ts';

/** When something first comes and, if it repeats, by which rule and at what time on the wall clock. */
export interface Schedule {
  at: Instant;
  repeat: { rule: RepeatRule; first: Temporal.PlainDateTime } | null;
}

/** A script's "now" has passed by the time that it is read. */
const GRACE_MS = MINUTE;
const MOST_YEARS_AHEAD = 100;

function requireAhead(at: Instant, here: Here): Instant {
  if (at < here.epochMilliseconds - GRACE_MS) throw refusal(`${timeInWords(at, here)} has passed. Give a later time.`);
  if (at > here.add({ years: MOST_YEARS_AHEAD }).epochMilliseconds)
    throw refusal(`That is more than ${MOST_YEARS_AHEAD} years away. Check the year.`);
  return at;
}

/** Refuses a time that the clocks skip, or pass twice. */
function exactly(local: Temporal.PlainDateTime, here: Here): Instant {
  const early = local.toZonedDateTime(here.timeZoneId, { disambiguation: 'earlier' });
  const late = local.toZonedDateTime(here.timeZoneId, { disambiguation: 'later' });
  if (early.equals(late) || late.epochMilliseconds < here.epochMilliseconds) return early.epochMilliseconds;
  const iso = local.toString({ smallestUnit: 'minute' });
  const named = `${iso.slice(-5)} on ${dayInWords(local.toPlainDate().toString())}`;
  throw refusal(
    early.toPlainDateTime().equals(local)
      ? `${named} comes twice, as the clocks go back. Give ${iso}${early.offset} or ${iso}${late.offset}.`
      : `There is no ${named}: the clocks go forward then. Give another time.`,
  );
}

function once({ days, times, offset }: Choices, here: Here): Instant | null {
  const locals = days.flatMap((day) => times.map((time) => day.toPlainDateTime(time)));
  const instant = (local: Temporal.PlainDateTime): Instant =>
    offset === null ? instantOf(local, here) : local.toZonedDateTime('UTC').epochMilliseconds - offset * MINUTE;
  const local = locals.find((one) => instant(one) > here.epochMilliseconds) ?? locals[0];
  if (!local) return null;
  return offset === null ? exactly(local, here) : instant(local);
}

function repeating(period: Period, { days, times, offset, dayOfMonth }: Choices, here: Here): Schedule | null {
  if (offset !== null)
    throw refusal('A repeating reminder keeps your local time wherever you are. Leave the zone out.');
  const [time] = times;
  const [from] = period.unit === 'month' && dayOfMonth !== null ? [here.toPlainDate().with({ day: dayOfMonth })] : days;
  if (!from || !time) return null;
  const weekdays = period.unit === 'week' && period.weekdays.length === 0 ? [from.dayOfWeek] : period.weekdays;
  const rule = { ...period, weekdays, day: dayOfMonth ?? from.day };
  let first = from.toPlainDateTime(time);
  if (first.year < here.year - MOST_YEARS_AHEAD) return null;
  // "Every other Monday" starts with the nearest Monday. From a day that is given, it keeps that day's rhythm.
  const towardsFirst = days.length > 1 && period.unit !== 'year' ? { ...rule, every: 1 } : rule;
  const fits = (): boolean => period.unit !== 'week' || weekdays.includes(first.dayOfWeek);
  while (!fits() || instantOf(first, here) <= here.epochMilliseconds) first = step(towardsFirst, first);
  return { at: requireAhead(instantOf(first, here), here), repeat: { rule, first } };
}

const ISO = /^\d{4}-\d\d-\d\d(?<time>[t ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?(?<offset>z|[+-]\d\d(?::?\d\d)?)?)?$/i;

function isoInstant(text: string, here: Here): Instant | null {
  const groups = ISO.exec(text)?.groups;
  if (!groups) return null;
  try {
    if (groups.offset) return Temporal.Instant.from(text).epochMilliseconds;
    const local = Temporal.PlainDateTime.from(text);
    return exactly(groups.time ? local : local.with({ hour: USUAL_HOUR }), here);
  } catch (error) {
    if (error instanceof RangeError) throw refusal(`There is no such day or time as ${text}.`);
    throw error;
  }
}

/** The library adds hours on the process's own calendar, so it is asked about a day on which no clocks change. */
const QUIET_DAY = new Date('2001-01-10T12:00Z');

/** For "in 90 minutes". */
function elapsed(words: string, here: Here): Instant | null {
  const [result, ...others] = casual.parse(words, { instant: QUIET_DAY, timezone: 0 }, { forwardDate: true });
  const isSpan = result?.tags().has('result/relativeDateAndTime') === true || result?.text === 'now';
  if (!result || !isSpan || others.length > 0 || !isFiller(words.replace(result.text, ''))) return null;
  return here.epochMilliseconds + result.date().getTime() - QUIET_DAY.getTime();
}

/** Null if the words are not all about a time. It throws for one that has passed, or that could be read in two ways. */
export function scheduleIn(text: string, here: Here): Schedule | null {
  const words = respelled(text).trim();
  if (isFiller(words)) return null;
  const exact = isoInstant(text.trim(), here) ?? elapsed(words, here);
  if (exact !== null) return { at: requireAhead(exact, here), repeat: null };
  const [rest, period] = periodIn(words);
  const choices = choicesIn(rest, here);
  if (!choices) return null;
  if (period) return repeating(period, choices, here);
  const at = once(choices, here);
  return at === null ? null : { at: requireAhead(at, here), repeat: null };
}

const EXAMPLES = 'Try "Friday at 9am", "in 20 minutes", "every weekday at 8:30" or 2026-05-15T09:00.';

export function readSchedule(text: string, here: Here): Schedule {
  const schedule = scheduleIn(text, here);
  if (!schedule) throw refusal(`"${text}" could not be read as a time. ${EXAMPLES}`);
  return schedule;
}

/** A script may give an exact time that has passed by now, and that is better due at once than lost. */
export function readScheduleOrPast(text: string, here: Here): Schedule {
  const at = isoInstant(text, here);
  return at !== null && at < here.epochMilliseconds ? { at, repeat: null } : readSchedule(text, here);
}

export const NO_TIME = `When should it be? ${EXAMPLES}`;
