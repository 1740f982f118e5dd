import type { DateOrder } from '#shared/api/imports.ts';
import { readMoment, type Moment } from '../reading/time.ts';

/** The line that opens a WhatsApp message. Its date is in the order of the phone's locale. */
export interface Header {
  date: string;
  fields: number[];
  /** In 24 hours. */
  clock: string;
  rest: string;
}

const HALF = String.raw`[ap]\.?\s?m\.?|[上下中]午|[早晚]上|凌晨|清晨|傍晚|午[前後]|오[전후]|[صم]|vorm\.|nachm\.|ÖÖ|ÖS|[πμ]\.?μ\.?`;
const AFTERNOON = /^(p|下午|中午|晚上|傍晚|午後|오후|م|nachm|ÖS|μ)/i;
const HEADER = new RegExp(
  String.raw`^\s{0,4}\[?(?<date>\d{1,4}[/.-]\s?\d\d?[/.-]\s?\d{1,4})\.?[,،]?\s(?:(?<before>${HALF})\s?|\p{L}{1,3}\.?\s)?` +
    String.raw`(?<hour>\d\d?)[:.](?<minute>\d\d)(?:[:.](?<second>\d\d))?(?:\s?(?<after>${HALF}))?(?:\]\s?|\s[-–]\s|:\s)`,
  'iu',
);
const HEADER_CHARACTERS = 64;
/** Arabic, Persian and Devanagari. The low four bits of each are its value, once Devanagari's are moved down by six. */
const OTHER_DIGITS = /[٠-٩۰-۹०-९]/g;
const FIRST_YEAR = 2009;

export function headerOf(line: string): Header | undefined {
  const start = line.slice(0, HEADER_CHARACTERS);
  const visible = start
    .replace(/\p{Cf}/gu, '')
    .replace(OTHER_DIGITS, (digit) => String((digit.charCodeAt(0) - (digit >= '०' ? 6 : 0)) % 16));
  const match = HEADER.exec(visible);
  if (!match?.groups) return undefined;
  const { date = '', hour, minute = '', second = '00', before, after = before } = match.groups;
  const hours = after ? (Number(hour) % 12) + (AFTERNOON.test(after) ? 12 : 0) : Number(hour);
  // The marks that follow the header are kept: one at the start of the text shows a notice.
  let end = 0;
  for (let left = match[0].length; left > 0; end++) if (!/\p{Cf}/u.test(start.charAt(end))) left--;
  return { date, fields: date.split(/\D+/).map(Number), clock: `${hours}:${minute}:${second}`, rest: line.slice(end) };
}

/** The file has no zone, so this is local time. */
export function momentOf(
  { fields: [a = 0, b = 0, c = 0], clock }: Pick<Header, 'fields' | 'clock'>,
  order: DateOrder,
): Moment | null {
  const [year = 0, month = 0, day = 0] = { dmy: [c, b, a], mdy: [c, a, b], ymd: [a, b, c] }[order];
  // Thai phones count the years of the Buddhist era.
  const fullYear = year < 100 ? 2000 + year : year > 2500 ? year - 543 : year;
  return fullYear < FIRST_YEAR ? null : readMoment(`${fullYear}-${month}-${day} ${clock}`);
}

/** The one order for a file with these dates, or undefined if they leave it open. */
export function orderOf(dates: number[][], given: DateOrder | undefined): DateOrder | undefined {
  const [dmy, mdy, ymd] = [trial(dates, 'dmy'), trial(dates, 'mdy'), trial(dates, 'ymd')];
  const fewest = Math.min(dmy.invalid, mdy.invalid, ymd.invalid);
  if ([dmy, mdy, ymd].some(({ order, invalid }) => order === given && invalid === fewest)) return given;
  const [first, second] = [dmy, mdy].filter(({ invalid }) => invalid === fewest).sort((a, b) => a.falls - b.falls);
  // A year of two digits seldom comes first, so that needs evidence.
  if (!first || (ymd.invalid === fewest && ymd.falls === 0 && first.falls > 0)) return 'ymd';
  return !second || first.falls < second.falls || first.days.join() === second.days.join() ? first.order : undefined;
}

function trial(
  dates: number[][],
  order: DateOrder,
): { order: DateOrder; days: number[]; invalid: number; falls: number } {
  const days = dates.flatMap((fields) => momentOf({ fields, clock: '12:00' }, order)?.at ?? []);
  const falls = days.filter((day, index) => day < (days[index - 1] ?? 0)).length;
  return { order, days, invalid: dates.length - days.length, falls };
}
