import { type Language, LANGUAGES } from '../../text/index.ts';

// The build runs this file and bundles only what it exports: Intl takes longer to load a locale than a search takes.

/** How a language speaks of time. Each entry is a regular expression, for text in lower case. */
export interface Calendar {
  /** "letzte Woche" and "vor 3 Tagen", each with its English, in which `$1` is the number. */
  phrases: [pattern: string, english: string][];
  months: string[];
  weekdays: string;
  units: Record<'day' | 'week' | 'month' | 'year', string>;
}

const UNITS = ['day', 'week', 'month', 'year'] as const;
const COUNTS = [1, 2, 5];

const literal = (text: string): string =>
  text.toLowerCase().replace(/['’]/g, "['’]").replace(/\s+/g, '\\s+').replace(/\d+/, '(\\d+)');
const anyOf = (texts: readonly string[]): string => [...new Set(texts.map(literal))].join('|');

function calendarOf(language: Language): Calendar {
  const inWords = new Intl.RelativeTimeFormat(language, { numeric: 'auto' });
  const inDigits = new Intl.RelativeTimeFormat(language);
  const namer = (options: Intl.DateTimeFormatOptions, type: string): ((date: Date) => string) => {
    const format = new Intl.DateTimeFormat(language, options);
    return (date) => format.formatToParts(date).find((part) => part.type === type)?.value ?? '';
  };
  // In Russian and Finnish a month has another ending after a day.
  const monthNamers = [namer({ month: 'long' }, 'month'), namer({ month: 'long', day: 'numeric' }, 'month')];
  const weekday = namer({ weekday: 'long' }, 'weekday');
  const fields = new Intl.DisplayNames(language, { type: 'dateTimeField' });
  const unit = (name: (typeof UNITS)[number]): string => {
    const format = new Intl.NumberFormat(language, { style: 'unit', unit: name, unitDisplay: 'long' });
    const counted = COUNTS.map((count) => format.format(count).replace(/^\d+\s/, ''));
    return anyOf([...counted, fields.of(name === 'week' ? 'weekOfYear' : name) ?? name]);
  };
  const english = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
  return {
    phrases: UNITS.flatMap((name) => [
      ...COUNTS.map((count): [string, string] => [literal(inDigits.format(-count, name)), `$1 ${name}s ago`]),
      ...[-2, -1, 0]
        .filter((count) => !/\d/.test(inWords.format(count, name)))
        .map((count): [string, string] => [literal(inWords.format(count, name)), english.format(count, name)]),
    ]),
    months: Array.from({ length: 12 }, (_, month) => anyOf(monthNamers.map((name) => name(new Date(2024, month, 15))))),
    weekdays: anyOf(Array.from({ length: 7 }, (_, day) => weekday(new Date(2024, 0, 1 + day)))),
    units: { day: unit('day'), week: unit('week'), month: unit('month'), year: unit('year') },
  };
}

export const CALENDARS: Partial<Record<Language, Calendar>> = Object.fromEntries(
  LANGUAGES.map((language) => [language, calendarOf(language)]),
);
