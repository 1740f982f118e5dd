import { type SettingKey, Settings } from './settings.ts';

export type NumberReading = { value: number } | { problem: string };

/** In threes, or in twos before the last three, as in India. The mark is the same throughout. */
const GROUPED = /^([1-9]\d{0,2}([,. '’])(?:\d{2,3}\2)*\d{3})(?:(?!\2)[.,](\d+))?$/;
const PLAIN = /^(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const EITHER = /^[1-9]\d{0,2}([.,])\d{3}$/;

/**
 * Reads a number as people write it: `1,000`, `1 000`, `1.000,5` or `0,5`. Where a fraction is allowed, `1.500` is one
 * and a half, as Reverie itself prints it, and `1,500` is refused, since it may be either.
 */
export function readNumber(text: string, { whole }: { whole: boolean }): NumberReading {
  const typed = text.normalize('NFKC').trim();
  const digits = typed.replace(/^[-−+]/, '');
  const sign = /^[-−]/.test(typed) ? -1 : 1;
  const doubtful = whole ? undefined : EITHER.exec(digits)?.[1];
  if (doubtful === ',') {
    const [large, small] = [digits.replace(',', ''), digits.replace(',', '.')].map((one) => sign * Number(one));
    return { problem: `${typed} could be ${String(large)} or ${String(small)}. Write one of those.` };
  }
  const [, groups, , fraction = '0'] = (doubtful ? null : GROUPED.exec(digits)) ?? [];
  if (groups === undefined && !PLAIN.test(digits)) return { problem: 'Use a number.' };
  const value = sign * Number(groups ? `${groups.replace(/\D/g, '')}.${fraction}` : digits.replace(',', '.'));
  return whole && !Number.isInteger(value) ? { problem: 'Use a whole number.' } : { value };
}

export function readSettingNumber(key: SettingKey, text: string): NumberReading {
  const issues = Settings.shape[key].safeParse(0.5).error?.issues ?? [];
  return readNumber(text, { whole: issues.some((issue) => issue.code === 'invalid_type' && issue.expected === 'int') });
}
