import type { LongWork } from '#shared/api/upkeep.ts';
import { type Instant, isoDay, isoInstant } from '#shared/time.ts';

const INSTANT_FIELD = /^at$|At$|From$|Until$/;
/** Control characters but for tab and newline, and the marks that reverse the direction of text. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu;

/** Remembered text must not drive the terminal, so all that is printed passes through here. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, '\uFFFD');
}

/** One line of JSON, with instants as ISO dates. */
export function toJson(value: unknown): string {
  return (
    JSON.stringify(value, (key, field: unknown) =>
      typeof field === 'number' && INSTANT_FIELD.test(key) ? isoInstant(field) : field,
    )
      // JSON escapes only the first block of control characters.
      .replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
  );
}

/** Aligns every column but the last. */
export function table(rows: readonly (readonly (string | number)[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    row.forEach((cell, index) => (widths[index] = Math.max(widths[index] ?? 0, String(cell).length)));
  return rows
    .map((row) =>
      row.map((cell, index) => String(cell).padEnd(index < row.length - 1 ? (widths[index] ?? 0) : 0)).join('  '),
    )
    .join('\n');
}

export interface Branch {
  label: string;
  children: Branch[];
}

export function tree({ label, children }: Branch): string {
  const below = children.map((child, index) => {
    const last = index === children.length - 1;
    return (last ? '└─ ' : '├─ ') + tree(child).replaceAll('\n', last ? '\n   ' : '\n│  ');
  });
  return [label, ...below].join('\n');
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ');
}

/** As `2026-05-15 09:00`, here. */
export function dayAndTime(at: Instant): string {
  return `${isoDay(at)} ${new Date(at).toTimeString().slice(0, 5)}`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

export function progressLine({ title, step, share, cancellable }: LongWork): string {
  const percent = share === null ? '' : `, ${Math.floor(share * 100)}%`;
  return `${title}: ${step}${percent}${cancellable ? ' (Ctrl-C cancels)' : ''}`;
}
