import { namesWrittenIn, type PageName } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { isAt, type Passage } from './sighting.ts';

/** `typed` is a question, in which people leave out capitals. */
type Manner = 'written' | 'typed';

function fits({ words, isGerman, isPlain }: Passage, from: number, name: PageName, manner: Manner): boolean {
  const parts = name.key.split(' ');
  const [first, last, next] = [words[from], words[from + parts.length - 1], words[from + parts.length]];
  if (!first || !isAt(words, from, parts)) return false;
  // "Will you come?" does not name Will.
  if (parts.length === 1 && isPlain(first) && (first.opens || !first.isCapital)) return false;
  if (name.anyCase) return true;
  // Nor is Sam Jones the Sam who is known.
  const goesOn = next?.gap === ' ' && next.isCapital && !last?.isPossessive && !isPlain(next) && !isGerman;
  return (first.isCapital || manner === 'typed') && !goesOn;
}

/**
 * For each place where a passage holds a known name, the pages that go by it. The longest name wins. Where several
 * share it, one is singled out if the passage has another of its names, as in "my brother Sam".
 */
export function namesIn(ctx: Context, passage: Passage, manner: Manner = 'written'): PageName[][] {
  const { words } = passage;
  const keys = words.map(({ key }) => key);
  const known = namesWrittenIn(ctx, new Set(keys), ` ${keys.join(' ')} `);
  if (known.length === 0) return [];
  const byHead = Map.groupBy(known, ({ key }) => key.split(' ', 1)[0]);
  const found = new Map<string, PageName[]>();
  for (let from = 0; from < words.length; from++) {
    const fitting = byHead.get(words[from]?.key)?.filter((name) => fits(passage, from, name, manner)) ?? [];
    const [longest] = fitting.toSorted((a, b) => b.key.length - a.key.length);
    if (!longest) continue;
    found.set(
      longest.key,
      fitting.filter(({ key }) => key === longest.key),
    );
    from += longest.key.split(' ').length - 1;
  }
  const all = [...found.values()].flat();
  return Array.from(found.values(), (sharing) => {
    const singled = sharing.filter(({ pageId, key }) =>
      all.some((other) => other.pageId === pageId && other.key !== key),
    );
    return singled.length > 0 ? singled : sharing;
  });
}
