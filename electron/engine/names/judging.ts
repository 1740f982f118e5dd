import {
  BOOKKEEPING,
  fileNameUnder,
  namesWithHead,
  type PageName,
  readableAmong,
  readableHolding,
  RECURRING,
  settingsOfName,
  settleName,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { termsOf } from '../text/index.ts';
import { fileAll } from './filing.ts';
import { couldBeFullName, isToldApart, kindByUses, type Passage, proseOf } from './sighting.ts';

/** Of memories, and of messages: how many uses of a name are weighed, and how many are filed once it counts. */
const MOST = { weighed: 30, filed: 200 } as const;

const isInUse = ({ givenBy, recurs }: PageName): boolean => givenBy !== null || recurs;

function holdersOf(ctx: Context, { name, key, role }: PageName, most: number, upTo: number): number[] {
  const terms = termsOf(role === 'description' ? key : name).filter((term) => !term.includes('"'));
  return terms.length > 0 ? readableHolding(ctx, BOOKKEEPING, { terms, upTo, most }) : [];
}

function usesOf(ctx: Context, name: PageName): Passage[] {
  const seqs = holdersOf(ctx, name, MOST.weighed, Number.MAX_SAFE_INTEGER);
  return readableAmong(ctx, BOOKKEEPING, seqs).map(({ text }) => proseOf(text));
}

/** A first name, and each full name that starts with it. */
function familyOf(ctx: Context, { key }: PageName): { short: PageName[]; full: PageName[] } {
  const [head = ''] = key.split(' ', 1);
  const names = namesWithHead(ctx, head).filter(({ kind, role }) => role !== 'description' && kind !== 'project');
  return { short: names.filter((name) => name.key === head), full: names.filter((name) => couldBeFullName(name.key)) };
}

/**
 * "Ottoline" is "Ottoline Marsh" if no other Ottoline is known, and both are written in one conversation.
 * It gives the name that has come into use by this. Two that are pages already are the user's to join.
 */
function pairUp(ctx: Context, name: PageName): PageName[] {
  const {
    short: [short, ...namesakes],
    full: [full, ...rivals],
  } = familyOf(ctx, name);
  if (!short || !full || namesakes.length > 0) return [];
  if (rivals.length > 0) {
    // Another has turned up, so the first name alone may be either's.
    const wasPaired = short.givenBy === null && [full, ...rivals].some(({ pageId }) => pageId === short.pageId);
    if (wasPaired) fileNameUnder(ctx, { id: short.id, pageId: newId(ctx.random, 'pag'), role: 'first' });
    return [];
  }
  if (
    (isInUse(short) && isInUse(full)) ||
    short.sightings + full.sightings + Number(full.givenBy !== null) * RECURRING < RECURRING
  )
    return [];
  const settings = new Set(settingsOfName(ctx, BOOKKEEPING, full.id));
  if (!settingsOfName(ctx, BOOKKEEPING, short.id).some((setting) => settings.has(setting))) return [];
  const uses = usesOf(ctx, short);
  const kind = kindByUses(short.key, uses);
  const [kept, other] = isInUse(short) ? [short, full] : [full, short];
  // Only a person goes by the first word of a name: "Python" is not "Python Software".
  const isPerson = kind === 'person' || (kind === 'subject' && (kept.kind === 'person' || settings.has('')));
  if (!isPerson || isToldApart(short.key, uses)) return [];
  fileNameUnder(ctx, { id: other.id, pageId: kept.pageId, role: 'other' });
  const newcomers = [kept, other].filter((each) => !isInUse(each));
  for (const { id } of newcomers) settleName(ctx, { id, recurs: true, kind });
  return newcomers;
}

/** Decides whether a name counts. One that has just come to is looked for in what was read before, up to a seq. */
export function judgeName(ctx: Context, name: PageName, readUpTo: number): void {
  const paired = pairUp(ctx, name);
  const counted = new Map(paired.map((each) => [each.id, each]));
  if (name.givenBy !== null || name.role !== 'first') {
    settleName(ctx, name);
    if (name.givenBy !== null) counted.set(name.id, name);
  } else if (!counted.has(name.id)) {
    const kind = name.recurs || name.sightings >= RECURRING ? kindByUses(name.key, usesOf(ctx, name)) : null;
    settleName(ctx, { id: name.id, recurs: kind !== null, kind: kind ?? name.kind });
    if (kind !== null && !name.recurs) counted.set(name.id, name);
  }
  for (const each of counted.values()) fileAll(ctx, holdersOf(ctx, each, MOST.filed, readUpTo));
}
