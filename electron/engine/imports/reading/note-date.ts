import type { Source } from './format.ts';
import type { AmbiguousDate } from './found.ts';
import { stemOf } from './neighbours.ts';
import { notePath } from './note.ts';
import { momentAt, readInOrder, type Moment } from './time.ts';

/** Daily notes: 2023-11-05, Logseq's 2023_11_05, 20231105, a Zettel's 202311051230, and the folders 2023/11/05. */
const YEAR_FIRST = [
  /(?<!\d)((?:19|20)\d\d)[-_. 年](\d\d?)[-_. 月](\d\d?)(?!\d)[^/]*$/,
  /\/((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?![\da-z])[^/]*$/i,
  /\/((?:19|20)\d\d)[/-](\d\d)(?:[- ]\p{L}+)?\/(\d\d)(?:[- ]\p{L}+)?\.\w+$/u,
];
const YEAR_LAST = /^\d\d?[-.]\d\d?[-.]\d{4}(?!\d)/;
const IN_WORDS =
  /^@?(?:\p{L}+,? )?(?:\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? \p{L}{3,9}\.?),? \d{4}$/u;

/** When a note was written: by what it says, by its name, by when it says it was changed, and last by its file. */
export function* dateOfNote(
  source: Source,
  created: unknown[],
  modified: unknown[] = [],
): Generator<AmbiguousDate, Moment> {
  for (const written of [...created, dateInName(notePath(source.path)), ...modified]) {
    const value = typeof written === 'string' ? written.replace(/^\[\[(.*)\]\]$/, '$1') : written;
    const moment = readInOrder(value, source.options.dateOrder);
    if (moment === 'ambiguous') yield { kind: 'ambiguous-date', place: '', example: String(value) };
    else if (moment) return moment;
  }
  return momentAt(source.modifiedAt);
}

function dateInName(path: string): string | undefined {
  const [, ...fields] = YEAR_FIRST.map((pattern) => pattern.exec(path)).find(Boolean) ?? [];
  const stem = stemOf(path);
  return fields.length > 0 ? fields.join('-') : (YEAR_LAST.exec(stem) ?? IN_WORDS.exec(stem))?.[0];
}
