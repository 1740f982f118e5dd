import { Temporal } from 'temporal-polyfill';
import type { Item } from '#shared/api/today.ts';
import { DAY, type Instant } from '#shared/time.ts';
import {
  type Audience,
  BOOKKEEPING,
  CLOSED,
  insertReminder,
  newestSeq,
  reminderRows,
  type ReminderRow,
  updateReminder,
} from '../data/index.ts';
import { type Context, newId } from '../kernel/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { fold } from '../text/index.ts';
import { dayOf, type Here, hereAndNow, instantOf, ruleInWords, step, timeInWords, todayOf } from './calendar.ts';
import type { Schedule } from './time-words/schedule.ts';

/** A clock that was fast has moved a repeating one on, and it would be silent until that day. */
function isFromTheFuture({ updatedAt }: ReminderRow, now: Instant): boolean {
  return updatedAt > now + DAY;
}

/** How a reminder stands now. Of a repeating one's times that have passed, only the last is due. */
function current(row: ReminderRow, here: Here): ReminderRow {
  const { rule, next, state } = row;
  if (rule === null || next === null || state !== 'open') return row;
  const now = here.epochMilliseconds;
  let { dueAt, fired } = row;
  let time = Temporal.PlainDateTime.from(next);
  if (isFromTheFuture(row, now)) {
    while (instantOf(step(rule, time, -1), here) > now) time = step(rule, time, -1);
    if (fired) dueAt = null;
  }
  // A snooze quiets the times that fall within it.
  if (dueAt === null || dueAt <= now)
    for (; instantOf(time, here) <= now; time = step(rule, time))
      [dueAt, fired] = [Math.max(dueAt ?? -Infinity, instantOf(time, here)), false];
  return { ...row, dueAt, fired, next: time.toString() };
}

function timeOf({ dueAt, next }: ReminderRow, here: Here): Instant {
  return dueAt ?? instantOf(Temporal.PlainDateTime.from(next ?? ''), here);
}

export function reminderItem(row: ReminderRow, here: Here): Item {
  const { id, text, scope, state, rule, source, closedAt, dueAt, earlier } = row;
  const at = timeOf(row, here);
  const due = state === 'open' && at <= here.epochMilliseconds;
  const day = dayOf(at, here);
  return {
    id,
    type: 'reminder',
    text,
    scope,
    state,
    day,
    at,
    when: timeInWords(at, here),
    repeats: rule && ruleInWords(rule),
    snoozed: state === 'open' && !due && dueAt !== null && earlier.length > 0,
    due,
    overdue: due && day < todayOf(here),
    private: row.private,
    source,
    closedAt,
  };
}

export function remindersNow(
  ctx: Context,
  audience: Audience,
  here: Here,
  closedSince: Instant = CLOSED.none,
): ReminderRow[] {
  return reminderRows(ctx, audience, closedSince).map((row) => current(row, here));
}

export function findReminder(ctx: Context, id: string, here: Here): ReminderRow | undefined {
  return reminderRows(ctx, BOOKKEEPING, CLOSED.all, id).map((row) => current(row, here))[0];
}

export interface NewReminder extends Schedule {
  text: string;
  scope?: string | null;
  /** The message that asked for it. */
  sourceId?: string;
}

/** Asking again for the same, as a reply that is written anew does, gives the one that is there. It needs a transaction. */
export function setReminder(ctx: Context, { at, repeat, scope = null, sourceId, ...given }: NewReminder): Item {
  const here = hereAndNow(ctx);
  const text = safeToStore(given.text);
  const rule = repeat?.rule ?? null;
  const same = remindersNow(ctx, BOOKKEEPING, here).find(
    (row) =>
      fold(row.text) === fold(text) &&
      timeOf(row, here) === at &&
      JSON.stringify(row.rule) === JSON.stringify(rule) &&
      (sourceId === undefined ? row.source === null && row.scope === scope : row.source?.blockId === sourceId),
  );
  if (same) return reminderItem(same, here);
  const id = newId(ctx.random, 'rem');
  insertReminder(ctx, {
    id,
    text,
    scope,
    sourceId: sourceId ?? null,
    afterSeq: newestSeq(ctx, BOOKKEEPING),
    rule,
    dueAt: repeat ? null : at,
    next: repeat?.first.toString() ?? null,
    updatedAt: here.epochMilliseconds,
  });
  const stored = findReminder(ctx, id, here);
  if (!stored) throw new TypeError('A reminder that was just stored is missing.');
  return reminderItem(stored, here);
}

/** They are read again under the write lock, so of two windows or two hosts only one gets each. */
export function fireReminders(ctx: Context): { fired: Item[]; nextInMs: number | null } {
  const here = hereAndNow(ctx);
  const now = here.epochMilliseconds;
  const isRipe = ({ dueAt, fired }: ReminderRow): boolean => dueAt !== null && dueAt <= now && !fired;
  const open = remindersNow(ctx, BOOKKEEPING, here);
  const waits = open.flatMap((row) => [
    timeOf(row, here),
    timeOf({ ...row, dueAt: row.rule ? null : row.dueAt }, here),
  ]);
  const soonest = waits.filter((at) => at > now).reduce((least, at) => Math.min(least, at), Infinity);
  const nextInMs = soonest === Infinity ? null : soonest - now;
  if (!open.some((row) => isRipe(row) || isFromTheFuture(row, now))) return { fired: [], nextInMs };
  return ctx.store.transaction(() => {
    const rows = remindersNow(ctx, BOOKKEEPING, here);
    for (const row of rows) if (isFromTheFuture(row, now)) updateReminder(ctx, { ...row, updatedAt: now });
    const ripe = rows.filter(isRipe);
    // To undo an action from before this would make it fire again.
    for (const row of ripe) updateReminder(ctx, { ...row, fired: true, updatedAt: now, earlier: [] });
    return { fired: ripe.map((row) => reminderItem(row, here)), nextInMs };
  });
}
