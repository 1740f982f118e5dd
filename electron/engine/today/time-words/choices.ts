// Which days and times some words allow.
import { casual, type ParsedResult } from 'chrono-node/en';
import { Temporal } from 'temporal-polyfill';
import { dayInWords, type Here } from '../calendar.ts';
import { WEEKDAY } from './period.ts';
import { cut, refusal } from './spelling.ts';

export const USUAL_HOUR = 9;
const PART_HOURS: Record<string, number> = { morning: USUAL_HOUR, afternoon: 15, evening: 19, night: 20 };
/** For a day with no time: the first that has not passed. */
const OPEN_HOURS = [USUAL_HOUR, 12, 15, 18, 21];
/** With no am or pm, an hour before this one is taken for the afternoon's. */
const FIRST_MORNING_HOUR = 7;

/** What some words allow, the likeliest first. */
export interface Choices {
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

export const isFiller = (words: string): boolean => words.replace(FILLER, '').trim() === '';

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
export function choicesIn(words: string, here: Here): Choices | null {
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
