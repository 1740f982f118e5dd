import { DAY, factDay, HOUR, type Instant, instantOfDay, MINUTE, SECOND } from '#shared/time.ts';

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export function formatDate(at: Instant): string {
  return DATE.format(at);
}

/** For a fact's `validFrom` or `validUntil`. */
export function formatFactDay(at: Instant): string {
  return formatDate(instantOfDay(factDay(at), 'start') ?? at);
}

export function formatDateTime(at: Instant): string {
  return DATE_TIME.format(at);
}

export function formatNumber(value: number): string {
  return value.toLocaleString(undefined, { maximumFractionDigits: 2 });
}

export function formatPercent(share: number): string {
  return share.toLocaleString(undefined, { style: 'percent' });
}

/** `3 memories`. The plural defaults to an added s. */
export function formatCount(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

export function formatDuration(ms: number): string {
  const whole = (unit: number): string => String(Math.round(ms / unit));
  if (ms < SECOND) return `${whole(1)} ms`;
  if (ms < 59.5 * SECOND) return `${whole(SECOND)} s`;
  if (ms < 59.5 * MINUTE) return `${whole(MINUTE)} min`;
  if (ms < 1.5 * DAY) return `${whole(HOUR)} h`;
  return `${whole(DAY)} days`;
}

/** `just now`, `5 min ago`, `in 3 h`; past a week, the date. */
export function formatRelative(at: Instant, now: Instant): string {
  const distance = Math.abs(now - at);
  if (distance < MINUTE) return 'just now';
  if (distance > 7 * DAY) return formatDate(at);
  return at < now ? `${formatDuration(distance)} ago` : `in ${formatDuration(distance)}`;
}

export function formatMoney(usd: number): string {
  if (usd > 0 && usd < 0.005) return '<$0.01';
  return usd.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), BYTE_UNITS.length - 1);
  const size = bytes / 1000 ** power;
  return `${size.toFixed(power > 0 && size < 10 ? 1 : 0)} ${BYTE_UNITS[power] ?? ''}`;
}
