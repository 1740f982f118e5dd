import type { Chrono, ParsedResult } from 'chrono-node/en';
import { type Language, LANGUAGES, MONTHS, type Tongue } from '../../text/index.ts';
import type { Calendar } from './calendars.precomputed.ts';

/** A date as the parser read it, and as it was written. Its `text` is English enough to tell its unit. */
export interface Reading extends Pick<ParsedResult, 'text' | 'start' | 'end'> {
  written: string;
}

/** Each is loaded only for a cue that has one of its language's words for a time. */
const PARSERS: Partial<Record<Language, () => Promise<{ casual: Pick<Chrono, 'parse'> }>>> = {
  de: () => import('chrono-node/de'),
  es: () => import('chrono-node/es'),
  fi: () => import('chrono-node/fi'),
  fr: () => import('chrono-node/fr'),
  it: () => import('chrono-node/it'),
  nl: () => import('chrono-node/nl'),
  pt: () => import('chrono-node/pt'),
  ru: () => import('chrono-node/ru'),
  sv: () => import('chrono-node/sv'),
};

/** `\b` knows only ASCII, and a class of all letters is slow to compile. */
const LETTER = '[a-zß-ÿа-яё-]';
const whole = (pattern: string, ending = ''): RegExp =>
  new RegExp(`(?<!${LETTER})(?:${pattern})${ending}(?!${LETTER})`, 'i');
const inflected = (pattern: string): RegExp => whole(pattern.replace(/[аь](?=\||$)/g, ''), `${LETTER}{0,3}`);

async function inEnglish(written: string, english: string, now: Date): Promise<Reading[]> {
  const { casual } = await import('chrono-node/en');
  return casual.parse(english, now).map(({ text, start, end }) => ({ text, start, end, written }));
}

/** chrono's locales differ in what they know, so the set phrases of Unicode's locale data come first. */
async function byPhrase(cue: string, { phrases }: Calendar, now: Date): Promise<Reading[]> {
  if (!whole(phrases.map(([pattern]) => pattern).join('|')).test(cue)) return [];
  for (const [pattern, english] of phrases) {
    const [written, count = ''] = whole(pattern).exec(cue) ?? [];
    if (written) return inEnglish(written, english.replace('$1', count), now);
  }
  return [];
}

async function byParser(cue: string, language: Language, calendar: Calendar, now: Date): Promise<Reading[]> {
  const { months, weekdays, units } = calendar;
  const named = inflected([...months, weekdays, ...Object.values(units)].join('|'));
  const parser = named.test(cue) ? await PARSERS[language]?.() : undefined;
  return (parser?.casual.parse(cue, now) ?? [])
    .filter(({ text }) => named.test(text))
    .map(({ text, start, end }) => {
      const unit = Object.entries(units).find(([, pattern]) => inflected(pattern).test(text));
      const isWeekday = inflected(weekdays).test(text) && !start.isCertain('month');
      const isOfMonth = inflected(months.join('|')).test(text) && !isWeekday;
      return { start, end, written: text, text: isOfMonth ? '' : `${isWeekday ? 'day' : (unit?.[0] ?? 'day')} ago` };
    });
}

async function byMonth(cue: string, { months }: Calendar, now: Date): Promise<Reading[]> {
  if (!whole(months.join('|')).test(cue)) return [];
  for (const [index, pattern] of months.entries()) {
    const [written, year = ''] = whole(pattern, String.raw`(?:(?: de)? (\d{4}))?`).exec(cue) ?? [];
    if (written) return inEnglish(written, `in ${MONTHS[index] ?? ''} ${year}`, now);
  }
  return [];
}

/** The dates of a cue that is not English. With no stop word, as "letzten Dienstag", it may be in any language. */
export async function foreignDates(cue: string, { languages, isSure }: Tongue, now: Date): Promise<Reading[]> {
  const { CALENDARS } = await import('./calendars.precomputed.ts');
  for (const language of isSure ? languages : new Set([...languages, ...LANGUAGES])) {
    const calendar = CALENDARS[language];
    if (!calendar) continue;
    let readings = await byPhrase(cue, calendar, now);
    if (readings.length === 0) readings = await byParser(cue, language, calendar, now);
    // Alone, "Mars" is a month only in a cue that is known to be French.
    if (readings.length === 0 && languages.includes(language)) readings = await byMonth(cue, calendar, now);
    if (readings.length > 0) return readings;
  }
  return [];
}
