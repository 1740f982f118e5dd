import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { namesAlike, type PageName, settingsOfName, THE_USER } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { couldBeFullName, type Reader, readerOf, type Sheet, sheetsFor } from '../names/index.ts';
import { propose } from '../review/index.ts';
import { nameKey } from '../text/index.ts';

const SHORT_FORM_LETTERS = 2;
/** Among so many names that start alike, no one pair is likely. */
const TOO_MANY_ALIKE = 12;

/** All that tells one person from another of the same name, as keys. */
export interface Marks {
  fullNames: string[];
  descriptions: string[];
}

export function marksOf({ names }: Pick<Sheet, 'names'>): Marks {
  const keys = (wanted: (name: PageName) => boolean): string[] => names.filter(wanted).map(({ key }) => key);
  return {
    fullNames: keys(({ role, key }) => role !== 'description' && couldBeFullName(key)),
    descriptions: keys(({ role }) => role === 'description'),
  };
}

/** Both have some, and none of one's is part of any of the other's. */
export function differ(one: readonly string[], other: readonly string[]): boolean {
  const within = (a: string, b: string): boolean => a.split(' ').every((word) => b.split(' ').includes(word));
  return one.length > 0 && other.length > 0 && !one.some((a) => other.some((b) => within(a, b) || within(b, a)));
}

export function areToldApart(one: Marks, other: Marks): boolean {
  return differ(one.fullNames, other.fullNames) || differ(one.descriptions, other.descriptions);
}

function shareConversation({ ctx, audience }: Reader, one: Sheet, other: Sheet): boolean {
  const settingsOf = ({ names }: Sheet): Set<string> =>
    new Set(names.flatMap(({ id }) => settingsOfName(ctx, audience, id)));
  return !settingsOf(one).isDisjointFrom(settingsOf(other));
}

/** Why the first may be another name for the second, if it may. */
function likeness(reader: Reader, short: Sheet, long: Sheet): string | null {
  if (short.name.length > long.name.length) return null;
  const mayBeOne = short.kind === long.kind || [short.kind, long.kind].includes('subject');
  if (!short.keys.isDisjointFrom(long.keys)) return mayBeOne ? 'They go by the same name.' : null;
  const kinds = [short.kind, long.kind];
  if (!kinds.includes('person') || kinds.some((kind) => kind !== 'person' && kind !== 'subject')) return null;
  const [key = ''] = short.keys;
  const longKeys = [...long.keys];
  if (longKeys.some((other) => other.startsWith(`${key} `) && couldBeFullName(other)))
    return 'One is the first name of the other.';
  const isShortForm =
    short.kind === long.kind && key.length >= SHORT_FORM_LETTERS && longKeys.some((other) => other.startsWith(key));
  return isShortForm && shareConversation(reader, short, long) ? 'One may be short for the other.' : null;
}

/** Proposes joining the pages around a name that has just been judged, where one has a single likely other. */
export function suggestJoins(ctx: Context, { key, role }: PageName): void {
  if (role === 'description') return;
  const [head = ''] = key.split(' ', 1);
  const alike = namesAlike(ctx, { start: key.slice(0, SHORT_FORM_LETTERS), head, key, limit: TOO_MANY_ALIKE });
  if (alike.length === TOO_MANY_ALIKE) return;
  const reader = readerOf(ctx, THE_USER);
  const { pageOf, labels } = reader.arrangement;
  const renamed = labels.filter(({ name }) => nameKey(name) === key).map(({ pageId }) => pageId);
  const ids = new Set([...alike.map(pageOf), ...renamed]);
  if (ids.size < 2) return;
  const sheets = sheetsFor(reader, ids).filter(({ hidden }) => !hidden);
  // What the user has split apart has been decided.
  const isKin = (one: Sheet, other: Sheet): boolean =>
    !reader.arrangement.originsOf([one.id]).isDisjointFrom(reader.arrangement.originsOf([other.id]));
  for (const short of sheets.toReversed()) {
    const [match, ...others] = sheets.flatMap((long) => {
      const reason = isKin(short, long) ? null : likeness(reader, short, long);
      return reason === null ? [] : { long, reason };
    });
    if (!match || others.length > 0 || areToldApart(marksOf(short), marksOf(match.long))) continue;
    propose(ctx, {
      change: { kind: 'page', edit: { do: 'join', pageId: short.id, intoId: match.long.id } },
      origin: 'background',
      madeBy: MADE_WITHOUT_MODEL,
      reason: match.reason,
    });
  }
}
