import { casual, type ParsedResult } from 'chrono-node/en';
import { Temporal } from 'temporal-polyfill';
import { ReverieError } from '#shared/errors.ts';
import { type Instant, MINUTE } from '#shared/time.ts';
import type { RepeatRule } from '../data/index.ts';
import { dayInWords, type Here, instantOf, step, timeInWords, WEEKDAY_NAMES } from './calendar.ts';

/** When something first comes and, if it repeats, by which rule and at what time on the wall clock. */
export interface Schedule {
  at: Instant;
  repeat: { rule: RepeatRule; first: Temporal.PlainDateTime } | null;
}

const USUAL_HOUR = 9;
const PART_HOURS: Record<string, number> = { morning: USUAL_HOUR, afternoon: 15, evening: 19, night: 20 };
/** For a day with no time: the first that has not passed. */
const OPEN_HOURS = [USUAL_HOUR, 12, 15, 18, 21];
/** With no am or pm, an hour before this one is taken for the afternoon's. */
const FIRST_MORNING_HOUR = 7;
/** A script's "now" has passed by the time that it is read. */
const GRACE_MS = MINUTE;
const MOST_YEARS_AHEAD = 100;

const refusal = (message: string): ReverieError => new ReverieError('invalid-input', message);

// Spelling: what people say, put as the library reads it

const UNITS = 'one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen'.split(' ');
const TENS = ['twenty', 'thirty', 'forty', 'fifty', 'sixty'];
const NUMBER = new RegExp(
  `\\b(?:(${TENS.join('|')})(?:[ -](${UNITS.slice(0, 9).join('|')}))?|(${UNITS.join('|')}))\\b`,
  'g',
);
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ');
const ORDINAL = new RegExp(`(?<=\\bon |^)the (${ORDINALS.join('|')})(?= of | at |$)`);

function respelled(words: string): string {
  return words
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .replace(NUMBER, (_, tens?: string, unit?: string, alone?: string) =>
      String((tens ? 20 + 10 * TENS.indexOf(tens) : 0) + UNITS.indexOf(unit ?? alone ?? '') + 1),
    )
    .replace(
      /\b(half|(?:a )?quarter) past (\d\d?)\b/,
      (_, part: string, hour: string) => `${hour}:${part === 'half' ? 30 : 15}`,
    )
    .replace(/\b(?:a )?quarter to (\d\d?)\b/, (_, hour: string) => `${Number(hour) - 1 || 12}:45`)
    .replace(/\bat (\d\d?) (15|30|45)\b/, 'at $1:$2')
    .replace(ORDINAL, (_, word: string) => `the ${ORDINALS.indexOf(word) + 1}th`)
    .replace(/^later(?: today| on)?$/, 'in 3 hours')
    .replace(/\b(?:at |by )?(?:the )?end of (?:the )?day\b/, 'at 5pm')
    .replace(/\ban hour and a half\b/, '90 minutes')
    .replace(/\ba fortnight\b/, '2 weeks');
}

/** Takes a pattern's first match out of some words. */
function cut(words: string, pattern: RegExp): [rest: string, match: RegExpExecArray | null] {
  return [words.replace(pattern, ' '), pattern.exec(words)];
}

// How it repeats

const WEEKDAY = String.raw`(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b`;
const WEEKDAYS = String.raw`(?:${WEEKDAY}(?:(?:,? and |, | & )${WEEKDAY})*|weekdays?\b|weekends?\b)`;
const EVERY = String.raw`\b(?:every|each) (?:(?<count>other|\d+) )?`;
const PERIOD = new RegExp(
  [
    String.raw`${EVERY}(?:(?<unit>minute|hour|day|week|fortnight|month|year)s?\b|(?=morning|afternoon|evening|night|${WEEKDAYS}))`,
    String.raw`\b(?<adverb>hourly|daily|weekly|fortnightly|monthly|yearly|annually)\b`,
    String.raw`\b(?=(?:[a-z]+[^o]days|weekends)\b)(?=${WEEKDAYS})`,
  ].join('|'),
);
const ADVERBS: Record<string, string> = { daily: 'day', annually: 'year' };
const MOST_PERIODS = 999;

function weekdaysIn(words: string): number[] {
  if (words.startsWith('weekday')) return [1, 2, 3, 4, 5];
  if (words.startsWith('weekend')) return [6, 7];
  return WEEKDAY_NAMES.flatMap((name, index) => (words.includes(name.slice(0, 3).toLowerCase()) ? index + 1 : []));
}

type Period = Omit<RepeatRule, 'day'>;

function periodIn(words: string): [rest: string, period: Period | null] {
  const [rest, match] = cut(words, PERIOD);
  if (!match) return [words, null];
  const { count = '1', adverb, unit } = match.groups ?? {};
  const said = adverb ? (ADVERBS[adverb] ?? adverb.slice(0, -2)) : unit;
  if (said === 'minute' || said === 'hour') throw refusal('A reminder can repeat once a day at the most.');
  const every = (count === 'other' ? 2 : Number(count)) * (said === 'fortnight' ? 2 : 1);
  if (every < 1 || every > MOST_PERIODS)
    throw refusal(`It can repeat every 1 to ${MOST_PERIODS} days, weeks, months or years.`);
  if (said === 'day' || said === 'month' || said === 'year') return [rest, { unit: said, every, weekdays: [] }];
  const [withoutDays, days] = cut(rest, new RegExp(String.raw`\b${WEEKDAYS}`));
  return [withoutDays, { unit: said || days ? 'week' : 'day', every, weekdays: days ? weekdaysIn(days[0]) : [] }];
}

// Which day and which time

/** What some words allow, the likeliest first. */
interface Choices {
  days: Temporal.PlainDate[];
  times: Temporal.PlainTime[];
  /** In minutes, where the words name a zone. */
  offset: number | null;
  dayOfMonth: number | null;
}

const PART_OF_DAY = /\b(?:(this|to)\s?|in the |at )?(morning|afternoon|evening|night)\b/;
const DAY_OF_MONTH =
  /\bthe (?:(\d\d?)(?:st|nd|rd|th)|last day)\b(?! (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))/;
const MONTH_BEFORE = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* the \d/;
const MONTH_ALONE = /^(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*$/;
const WEEKDAY_THEN_DAY = new RegExp(String.raw`\b${WEEKDAY} (?:today|tomorrow)`);
const NUMERIC_DATE = /(?<![\d./:-])(\d\d?)(?:\/(\d\d?)(?:\/\d{2,4})?|[.-](\d\d?)[.-]\d{2,4})(?![\d/:])/;
const FILLER = /\b(?:on|at|in|by|of|the|from|starting|until|around|about|please)\b|[,.!?]|:$/g;

const isFiller = (words: string): boolean => words.replace(FILLER, '').trim() === '';

function timesOf(result: ParsedResult | undefined, part: string | undefined): Temporal.PlainTime[] {
  if (!result?.start.isCertain('hour'))
    return (part === undefined ? OPEN_HOURS : [PART_HOURS[part] ?? USUAL_HOUR]).map(
      (hour) => new Temporal.PlainTime(hour),
    );
  const [hour, minute] = [result.start.get('hour') ?? 0, result.start.get('minute') ?? 0];
  const at = (hours: number): Temporal.PlainTime => new Temporal.PlainTime(hours, minute);
  const isPlain = hour === 0 || hour >= 12 || result.start.isCertain('meridiem') || /\b0\d[:.]\d\d/.test(result.text);
  if (isPlain) return [at(hour)];
  if (part !== undefined) return [at(part === 'morning' || (part === 'night' && hour < 5) ? hour : hour + 12)];
  return hour < FIRST_MORNING_HOUR ? [at(hour + 12)] : [at(hour), at(hour + 12)];
}

function daysOf({ start, text }: ParsedResult, today: Temporal.PlainDate): Temporal.PlainDate[] | null {
  const certain = (['year', 'month', 'day', 'weekday'] as const).filter((part) => start.isCertain(part));
  if (certain.length === 0) return null;
  const day = new Temporal.PlainDate(start.get('year') ?? 0, start.get('month') ?? 0, start.get('day') ?? 0);
  if (certain.join() === 'weekday') return /\b(last|past|next)\b/.test(text) ? [day] : [day, day.add({ weeks: 1 })];
  if (!certain.includes('day') && !start.tags().has('result/relativeDate'))
    throw refusal(`Which day do you mean by "${text}"? Give the day too.`);
  const thisYear = day.with({ year: today.year });
  const meant = certain.includes('year')
    ? day
    : thisYear.add({ years: Temporal.PlainDate.compare(thisYear, today) < 0 ? 1 : 0 });
  if (
    certain.includes('weekday') &&
    (start.get('weekday') ?? 0) !== meant.dayOfWeek % 7 &&
    new RegExp(WEEKDAY).test(text)
  )
    throw refusal(`"${text}" does not agree with the calendar, which has ${dayInWords(meant.toString())}.`);
  return [meant];
}

function requireOneReading(words: string): void {
  const [written, first, slashed, second = slashed] = NUMERIC_DATE.exec(words) ?? [];
  if (written && Number(first) !== Number(second) && Math.max(Number(first), Number(second)) <= 12)
    throw refusal(`"${written}" could have the day or the month first. Write the month's name, or the year first.`);
}

/** Null unless all of the words are about a time. */
function choicesIn(words: string, here: Here): Choices | null {
  const [withoutPart, part] = cut(words, PART_OF_DAY);
  const [rest, ordinal] = MONTH_BEFORE.test(words)
    ? [withoutPart.replace(/ the (?=\d)/, ' '), null]
    : cut(withoutPart, DAY_OF_MONTH);
  const reference = { instant: new Date(here.epochMilliseconds), timezone: here.offsetNanoseconds / 6e10 };
  const tidy = rest.replace(/\s+/g, ' ').trim();
  const results = casual.parse(tidy, reference);
  const leftOver = results.reduce((left, { text }) => left.replace(text, ' '), tidy);
  if (!isFiller(results.length > 1 ? leftOver.replace(/\b(or|and)\b/g, '') : leftOver)) return null;
  // April and May are people too, and in "prepare for Monday tomorrow" only the last word is the time.
  if (WEEKDAY_THEN_DAY.test(tidy)) return null;
  if (results.some(({ text }) => MONTH_ALONE.test(text) && !tidy.includes(`in ${text}`))) return null;
  const today = here.toPlainDate();
  const [timed, ...otherTimes] = results.filter(({ start }) => start.isCertain('hour'));
  const [days, ...otherDays] = results
    .flatMap((result) => [daysOf(result, today) ?? []])
    .filter(({ length }) => length > 0);
  const several = otherTimes.length + otherDays.length > 0;
  if (several && !/\b(or|and)\b/.test(tidy)) return null;
  if (several || results.some(({ end }) => end)) throw refusal(`"${words.trim()}" names more than one time. Give one.`);
  requireOneReading(tidy);

  const dayOfMonth = ordinal && Number(ordinal[1] ?? 31);
  if (dayOfMonth !== null && (dayOfMonth < 1 || dayOfMonth > 31)) return null;
  const months = days ? [days[0] ?? today] : [0, 1, 2].map((count) => today.add({ months: count }));
  const ofMonths = months.map((month) => month.with({ day: dayOfMonth ?? 1 }));
  const named = ordinal ? ofMonths.filter(({ day }) => !ordinal[1] || day === dayOfMonth) : days;
  const chosen = named ?? (part?.[1] ? [today] : [today, today.add({ days: 1 })]);
  // "Friday at midnight" is the end of Friday, and so is "Friday night at one".
  const times = timesOf(timed, part?.[2]);
  const isAfterTheDay =
    (named ?? part?.[1]) && (/midnight/.test(tidy) || (part?.[2] === 'night' && (times[0]?.hour ?? 12) < 5));
  return {
    days: isAfterTheDay ? chosen.map((day) => day.add({ days: 1 })) : chosen,
    // The evening stands in for a morning that has passed only where no later day could be meant.
    times: (named?.length ?? 1) > 1 ? times.slice(0, 1) : times,
    offset: timed?.start.isCertain('timezoneOffset') ? timed.start.get('timezoneOffset') : null,
    dayOfMonth,
  };
}

// From choices to a schedule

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
function scheduleIn(text: string, here: Here): Schedule | null {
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

const MOST_TIME_WORDS = 14;
const LEAD = /^(?:to|that|about|of)\s+/i;
/** The first word of "on in ten minutes" belongs to "turn the oven on". */
const ENDS_A_VERB = /^(?:on|in) (?:on|in|at|by|today|tonight|tomorrow|every)\b/i;

/** The ways to read a line as a time and a text, the longest time first. */
function* splits(line: string): Generator<[time: string, text: string]> {
  const words = line.split(/\s+/);
  const most = Math.min(MOST_TIME_WORDS, words.length);
  const cuts = Array.from({ length: most }, (_, index) => most - index);
  const part = (from: number, to?: number): string => words.slice(from, to).join(' ');
  const leads = cuts.filter((count) => LEAD.test(part(count)));
  // "tomorrow to call Rui at five" has its time on both sides.
  const [, middle, clock] = /^(.*?)\s+(at\s+\S+(?:\s+[ap]\.?m\.?)?)$/i.exec(line) ?? [];
  if (middle && clock)
    for (const count of leads)
      if (!/\b(at|in|[ap]m|noon)\b|:|\d[ap]m/i.test(part(0, count)))
        yield [`${part(0, count)} ${clock}`, middle.split(/\s+/).slice(count).join(' ')];
  for (const count of leads) yield [part(0, count), part(count)];
  for (const count of cuts) if (!ENDS_A_VERB.test(part(-count))) yield [part(-count), part(0, -count)];
  for (const count of cuts) yield [part(0, count), part(count)];
  // "call Rui tomorrow about the roof" has it in the middle.
  for (const end of leads)
    for (let start = 1; start < end; start++) yield [part(start, end), `${part(0, start)} ${part(end)}`];
}

/** For a line that holds both: "on Friday at nine to call the vet", or "call the vet tomorrow". The text may be empty. */
export function readLine(line: string, here: Here): (Schedule & { text: string }) | null {
  for (const [time, rest] of splits(line.trim().replace(/(?:,?\s+please)?[\s.!?]*$/i, ''))) {
    const schedule = scheduleIn(time, here);
    const text = rest.replace(LEAD, '').replace(/^[\s:,–—-]+|[\s:,]+$/g, '');
    if (schedule) return { ...schedule, text: text.charAt(0).toUpperCase() + text.slice(1) };
  }
  return null;
}

export const NO_TIME = `When should it be? ${EXAMPLES}`;
