import type { ParsedResult } from 'chrono-node/en';
import type { Instant } from '#shared/time.ts';
import { MONTHS, type Tongue, WEEKDAYS } from '../../text/index.ts';
import { foreignDates, type Reading } from './foreign-dates.ts';

export interface Period {
  from: Instant;
  until: Instant;
}

export interface Dates {
  /** Every reading of every date: "03.01.2024" has two, and "in June" has one for each year. */
  periods: Period[];
  /** The words that named them. */
  text: string;
  /** Those of the dates that count back from now, such as "yesterday", as they were written. */
  relative: string[];
}

type Unit = 'day' | 'week' | 'month' | 'year';

const CHARS_READ = 500;
const YEARS_BACK = 10;
const NAMED = `${[...MONTHS, ...WEEKDAYS].join('|')}|yesterday|today|ago|(?:last|past|this) (?:\\w+ )?(?:night|morning|day|week|month|year)`;
const SHORT_MONTH = `(?:${MONTHS.map((month) => month.slice(0, 3)).join('|')})`;
/** The parser takes longer to load than a search takes, and would read "sun" or "now" as a date. */
const MAY_BE_DATE = new RegExp(
  String.raw`\b(?:${NAMED})|\d[-./]\d+[-./]\d\d|\b(?:19|20)\d\d\b|\d\w{0,2} ${SHORT_MONTH}|\b${SHORT_MONTH}t?\.? \d`,
  'i',
);
const YEAR = /\b(?:in|during|of|since|from|summer|autumn|winter|spring) ((?:19|20)\d\d)\b/i;
const IN_DIGITS = /^\D*\d{1,2}[-./]\d{1,2}[-./]\d{2,4}/;
const ABOUT_THE_PAST = {
  english: /\b(?:did|was|were|had|have|has|said|told|\w{2,}[^e\W]ed)\b/i,
  /** The verbs that make a past tense, and the past of "say". */
  other:
    /\b(?:hab(?:e|en)|hast|war(?:en)?|ai|avons|h[eo]|ha[is]|hemos|abbiamo|heb(?:ben)?|har|dij\w+|disse|sa(?:gde)?)\b|л[аи]?(?![а-яё])/i,
};
const RELATIVE = /\b(?:yesterday|today|ago|last|past|this)\b/i;
const UP_TO_NOW = /\b(?:past|last) (?:\d+|few|couple|two|three|four|five|six)\b|\bpast\b/i;

/** In this machine's time zone. A week starts on Monday. */
function periodAround(date: Date, unit: Unit): Period {
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const monday = day - ((date.getDay() + 6) % 7);
  const start = (later: number): Instant =>
    ({
      day: new Date(year, month, day + later),
      week: new Date(year, month, monday + 7 * later),
      month: new Date(year, month + later),
      year: new Date(year + later, 0),
    })[unit].getTime();
  return { from: start(0), until: start(1) };
}

function unitOf(text: string, date: ParsedResult['start']): Unit {
  const named = (['week', 'month', 'year'] as const).find((unit) => new RegExp(`${unit}s?\\b`, 'i').test(text));
  return named ?? (date.isCertain('day') || date.isCertain('weekday') ? 'day' : 'month');
}

function periodsOf({ text, start, end }: Reading, now: Instant): Period[] {
  const unit = unitOf(text, start);
  const inYear = (shift: number): Period => {
    const [first, last] = [start.date(), (end ?? start).date()];
    for (const date of [first, last]) date.setFullYear(date.getFullYear() + shift);
    return { from: periodAround(first, unit).from, until: periodAround(last, unit).until };
  };
  if (UP_TO_NOW.test(text)) return [{ from: periodAround(start.date(), 'day').from, until: now }];
  if (start.isCertain('month') && !start.isCertain('year'))
    return Array.from({ length: YEARS_BACK }, (_, back) => inYear(1 - back));
  const date = start.date();
  // "On Friday" is the last one.
  if (start.isCertain('weekday') && date.getTime() > now)
    return [periodAround(new Date(date.setDate(date.getDate() - 7)), unit)];
  return [inYear(0)];
}

async function englishDates(cue: string, now: Date): Promise<Reading[]> {
  if (!MAY_BE_DATE.test(cue)) return [];
  const { casual, GB } = await import('chrono-node/en');
  const monthFirst = casual.parse(cue, now).filter(({ text }) => MAY_BE_DATE.test(text));
  const dayFirst = monthFirst.filter(({ text }) => IN_DIGITS.test(text)).flatMap(({ text }) => GB.parse(text, now));
  return [...monthFirst, ...dayFirst].map(({ text, start, end }) => ({ text, start, end, written: text }));
}

/** The times at which what the cue asks about may have been said. */
export async function readDates(whole: string, tongue: Tongue, now: Instant): Promise<Dates> {
  const cue = whole.slice(0, CHARS_READ);
  // Digits read the same in any language, and the English parser gives both their readings.
  const foreign = tongue.isEnglish ? [] : await foreignDates(cue, tongue, new Date(now));
  const readings = foreign.length > 0 ? foreign : await englishDates(cue, new Date(now));
  const [, year] = (readings.length === 0 && YEAR.exec(cue)) || [];
  const periods = readings.flatMap((reading) => periodsOf(reading, now));
  if (year) periods.push(periodAround(new Date(Number(year), 0), 'year'));
  // "What should I do today?" does not ask what was said today.
  const looksBack = (foreign.length > 0 ? ABOUT_THE_PAST.other : ABOUT_THE_PAST.english).test(cue);
  const past = periods.filter(({ from, until }) => until <= now || (from <= now && looksBack));
  const relative = past.length > 0 ? readings.filter(({ text }) => RELATIVE.test(text)) : [];
  return {
    periods: past,
    text: year ?? readings.map(({ written }) => written).join(' '),
    relative: relative.map(({ written }) => written),
  };
}
