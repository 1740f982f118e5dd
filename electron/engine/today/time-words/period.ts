// How a reminder repeats.
import type { RepeatRule } from '../../data/index.ts';
import { WEEKDAY_NAMES } from '../calendar.ts';
import { cut, refusal } from './spelling.ts';

export const WEEKDAY = String.raw`(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?s?\b`;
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

export type Period = Omit<RepeatRule, 'day'>;

export function periodIn(words: string): [rest: string, period: Period | null] {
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
