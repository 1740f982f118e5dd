import { diffWordsWithSpace } from 'diff';

/** Past this many changed words a diff is slow to find and no help to read, so the whole text is shown as replaced. */
const MOST_EDITS = 600;

/** Words that stayed, or a phrase and what took its place. */
type Stretch = string | { removed: string; added: string };

/** Changes with only a space between them are one, so that a new phrase is not read word about with the old. */
export function wordChanges(before: string, after: string): Stretch[] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS });
  if (!parts) return [{ removed: before, added: after }];
  const stretches: Stretch[] = [];
  parts.forEach(({ added, removed, value }, index) => {
    const last = stretches.at(-1);
    const open = typeof last === 'object' ? last : undefined;
    const joins = open !== undefined && value === ' ' && index < parts.length - 1;
    if (!added && !removed && !joins) {
      stretches.push(value);
      return;
    }
    const change = open ?? { removed: '', added: '' };
    if (!added) change.removed += value;
    if (!removed) change.added += value;
    if (!open) stretches.push(change);
  });
  return stretches;
}
