import type { Item, Today } from '#shared/api/today.ts';
import { DAY, HOUR, type Instant } from '#shared/time.ts';
import {
  type Audience,
  BOOKKEEPING,
  CLOSED,
  countPending,
  idsInBatch,
  type ItemRow,
  lapsingBetween,
  loopRows,
  queueIds,
  recentDreams,
  reminderRows,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { findProposals } from '../review/index.ts';
import { type Here, todayOf } from './calendar.ts';
import { inOrder, loopItem } from './loops.ts';
import { reminderItem, remindersNow } from './reminders.ts';

const LAPSES_WITHIN_MS = 7 * DAY;
/** Long enough for yesterday morning's dream to be there this evening. */
const DREAM_FRESH_MS = 36 * HOUR;
const PROPOSALS_SHOWN = 5;

/** An item, with what only the engine needs of it. */
export interface Entry extends Pick<ItemRow, 'raisedFor' | 'raisedIn'> {
  item: Item;
  /** It is private if any of these is. */
  marks: string[];
}

/** The loops and the reminders that an audience may see, in order. */
export function entriesFor(ctx: Context, audience: Audience, here: Here, closedSince: Instant = CLOSED.none): Entry[] {
  const entryOf = (
    { id, source, raisedFor, raisedIn }: ItemRow,
    item: Item,
    answerId?: string | null,
  ): [Item, Entry] => [
    item,
    { item, raisedFor, raisedIn, marks: [id, source?.blockId, answerId].flatMap((mark) => mark ?? []) },
  ];
  const entries = new Map([
    ...loopRows(ctx, audience, closedSince).map((row) => entryOf(row, loopItem(row, here))),
    ...remindersNow(ctx, audience, here, closedSince).map((row) => entryOf(row, reminderItem(row, here), row.answerId)),
  ]);
  return inOrder([...entries.keys()], here).flatMap((item) => entries.get(item) ?? []);
}

/** The open reminders that those messages asked for, and the open loops among those proposals: they go when those do. */
export function openItemsFrom(ctx: Context, ids: ReadonlySet<string>): number {
  const reminders = reminderRows(ctx, BOOKKEEPING, CLOSED.none).map(({ source }) => source?.blockId ?? '');
  const loops = loopRows(ctx, BOOKKEEPING, CLOSED.none).map(({ id }) => id);
  return [...reminders, ...loops].filter((id) => ids.has(id)).length;
}

export function lapsingSoon(ctx: Context, audience: Audience): Today['lapsing'] {
  const now = ctx.clock.now();
  return lapsingBetween(ctx, audience, now, now + LAPSES_WITHIN_MS).map((block) => ({
    ...previewOf(block),
    validUntil: block.validUntil,
  }));
}

function lastDream(ctx: Context, audience: Audience): Today['dream'] {
  const dream = recentDreams(ctx, 2).find(({ endedAt }) => endedAt !== null);
  if (!dream?.endedAt || Math.abs(ctx.clock.now() - dream.endedAt) > DREAM_FRESH_MS) return null;
  const found = findProposals(ctx, audience, idsInBatch(ctx, audience, dream.id)).filter(
    ({ state }) => state === 'pending' || state === 'approved',
  );
  // A lesson says more than a link does.
  const proposals = found.toSorted((a, b) => Number(a.kind === 'link') - Number(b.kind === 'link'));
  return found.length === 0
    ? null
    : { id: dream.id, endedAt: dream.endedAt, total: found.length, proposals: proposals.slice(0, PROPOSALS_SHOWN) };
}

function waiting(ctx: Context, audience: Audience, dreamId: string | undefined): Today['review'] {
  const dreamt = new Set(dreamId === undefined ? [] : idsInBatch(ctx, audience, dreamId));
  const ids = (['close-loop', 'loop', undefined] as const).flatMap((kind) =>
    queueIds(ctx, audience, { state: 'pending', kind }),
  );
  const first = [...new Set(ids).difference(dreamt)].slice(0, PROPOSALS_SHOWN);
  return { pending: countPending(ctx, audience), proposals: findProposals(ctx, audience, first) };
}

/** All of Today that needs no model. */
export function agendaFor(ctx: Context, audience: Audience, here: Here): Omit<Today, 'brief' | 'briefWanted'> {
  const items = entriesFor(ctx, audience, here, here.startOfDay().epochMilliseconds).map(({ item }) => item);
  const groups = Object.groupBy(items, ({ state, due, day, snoozed }) =>
    state !== 'open' ? 'closed' : due ? 'due' : day !== null || snoozed ? 'coming' : 'undated',
  );
  const { due = [], coming = [], undated = [], closed = [] } = groups;
  const dream = lastDream(ctx, audience);
  return {
    day: todayOf(here),
    zone: here.timeZoneId,
    due,
    coming,
    undated,
    closed,
    lapsing: lapsingSoon(ctx, audience),
    dream,
    review: waiting(ctx, audience, dream?.id),
  };
}
