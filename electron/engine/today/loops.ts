import type { Item } from '#shared/api/today.ts';
import { type Audience, CLOSED, type LoopRow, loopRows } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { dayInWords, dayOf, type Here, hereAndNow, todayOf } from './calendar.ts';

/** A loop has a day and no time, so it is due from the start of that day wherever the user is. */
export function loopItem(row: LoopRow, here: Here): Item {
  const { id, type, text, scope, state, day, snoozedUntil, source, closedAt } = row;
  const today = todayOf(here);
  const isOpen = state === 'open';
  const snoozed = isOpen && snoozedUntil !== null && snoozedUntil > here.epochMilliseconds;
  const due = isOpen && !snoozed && (snoozedUntil !== null || (day !== null && day <= today));
  return {
    id,
    type,
    text,
    scope,
    state,
    day,
    at: snoozedUntil,
    when: day && dayInWords(day),
    repeats: null,
    snoozed,
    due,
    overdue: due && day !== null && day < today,
    private: row.private,
    source,
    closedAt,
  };
}

/** Open before closed; then by the day and time at which each needs the user, with the undated last. */
export function inOrder(items: readonly Item[], here: Here): Item[] {
  const keyOf = ({ state, day, at, snoozed }: Item): string =>
    [state === 'open' ? 0 : 1, (at !== null && (snoozed || day === null) ? dayOf(at, here) : day) ?? 'never'].join();
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => a.key.localeCompare(b.key, 'en') || (a.item.at ?? 0) - (b.item.at ?? 0))
    .map(({ item }) => item);
}

/** The open loops that an audience may see, or `all` that it may. */
export function listLoops(ctx: Context, audience: Audience, all = false): Item[] {
  const here = hereAndNow(ctx);
  return inOrder(
    loopRows(ctx, audience, all ? CLOSED.all : CLOSED.none).map((row) => loopItem(row, here)),
    here,
  );
}
