import type { PageLink, PageSummary } from '#shared/api/pages.ts';

export interface Stretch<Named> {
  text: string;
  /** The page that these words name. */
  page?: Named | undefined;
}

/** Part of a word, in a script that puts spaces between words. */
const LETTER = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{M}\p{N}]`;

export function namesOf({ name, otherNames }: PageSummary): string[] {
  return [name, ...otherNames];
}

/** Cuts a text at the names of pages, the longest first. A name that two of them share leads to neither. */
export function mentionsIn<Named extends Pick<PageLink, 'name'>>(
  text: string,
  pages: readonly Named[],
): Stretch<Named>[] {
  const byName = Map.groupBy(pages, ({ name }) => name);
  if (byName.size === 0) return [{ text }];
  const names = [...byName.keys()]
    .sort((one, other) => other.length - one.length)
    .map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return text
    .split(new RegExp(`(?<!${LETTER})(${names.join('|')})(?!${LETTER})`, 'u'))
    .filter((part) => part !== '')
    .map((part) => {
      const named = byName.get(part);
      return { text: part, page: named?.length === 1 ? named[0] : undefined };
    });
}
