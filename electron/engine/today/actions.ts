import { Temporal } from 'temporal-polyfill';
import type { Item, ItemAction } from '#shared/api/today.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Instant } from '#shared/time.ts';
import {
  BOOKKEEPING,
  findLoop,
  type LoopRow,
  type LoopStanding,
  type ReminderRow,
  type ReminderStanding,
  updateLoop,
  updateReminder,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { undo, withdrawClosings } from '../review/index.ts';
import { type Here, hereAndNow, step } from './calendar.ts';
import { loopItem } from './loops.ts';
import { findReminder, reminderItem } from './reminders.ts';
import { readSchedule } from './time-words/schedule.ts';

const UNDO_DEPTH = 10;

/** `at` is the present or, for a snooze, its end. */
interface Action {
  action: ItemAction;
  at: Instant;
}

/** How an item stands after an action, with the way back. `moved` says what the action does to an open one. */
function acted<Standing extends Pick<Item, 'state'>>(
  standing: Standing,
  earlier: readonly Standing[],
  action: ItemAction,
  moved: () => Partial<Standing>,
): Standing & { earlier: Standing[] } {
  if (action === 'undo') {
    const before = earlier.at(-1);
    if (!before) throw new ReverieError('conflict', 'There is nothing to undo on it.');
    return { ...before, earlier: earlier.slice(0, -1) };
  }
  if (standing.state !== 'open')
    throw new ReverieError(
      'conflict',
      `It is no longer open: it was ${standing.state === 'done' ? 'done' : 'called off'}.`,
    );
  return { ...standing, ...moved(), earlier: [...earlier, standing].slice(-UNDO_DEPTH) };
}

function closing({ action, at }: Action): Pick<Item, 'state' | 'closedAt'> {
  return { state: action === 'done' ? 'done' : 'dropped', closedAt: at };
}

function changeLoop(ctx: Context, row: LoopRow, { action, at }: Action): void {
  const { state, closedAt, snoozedUntil, closedBy, earlier } = row;
  if (action === 'undo' && closedBy !== null) {
    undo(ctx, closedBy);
    return;
  }
  const now = acted<LoopStanding>({ state, closedAt, snoozedUntil }, earlier, action, () =>
    action === 'snooze' ? { snoozedUntil: at } : closing({ action, at }),
  );
  updateLoop(ctx, { ...row, ...now });
  if (now.state !== 'open') withdrawClosings(ctx, row.id);
}

function changeReminder(ctx: Context, row: ReminderRow, { action, at }: Action): void {
  const { state, closedAt, dueAt, fired, next, rule, earlier } = row;
  const now = acted<ReminderStanding>({ state, closedAt, dueAt, fired, next }, earlier, action, () => {
    if (action === 'drop' || (action === 'done' && !rule)) return closing({ action, at });
    // Between a repeating one's times, it is the next that is done or put off.
    const later = rule && next && dueAt === null ? step(rule, Temporal.PlainDateTime.from(next)).toString() : next;
    return { dueAt: action === 'snooze' ? at : null, fired: false, next: later };
  });
  updateReminder(ctx, { ...row, ...now, updatedAt: ctx.clock.now() });
}

function endOfSnooze(until: string, here: Here): Instant {
  const { at, repeat } = readSchedule(until, here);
  if (repeat) throw new ReverieError('invalid-input', 'A snooze ends once. Give one time.');
  return at;
}

function getItem(ctx: Context, id: string, here: Here): Item {
  const [loop, reminder] = [findLoop(ctx, BOOKKEEPING, id), findReminder(ctx, id, here)];
  const item = loop ? loopItem(loop, here) : reminder && reminderItem(reminder, here);
  if (!item) throw new ReverieError('not-found', `There is no loop or reminder ${id}. It may have been forgotten.`);
  return item;
}

export function changeItem(
  ctx: Context,
  { id, action, until }: { id: string; action: ItemAction; until?: string },
): Item {
  return ctx.store.transaction(() => {
    const here = hereAndNow(ctx);
    const at = action === 'snooze' ? endOfSnooze(until ?? 'tomorrow', here) : here.epochMilliseconds;
    const [loop, reminder] = [findLoop(ctx, BOOKKEEPING, id), findReminder(ctx, id, here)];
    if (loop) changeLoop(ctx, loop, { action, at });
    if (reminder) changeReminder(ctx, reminder, { action, at });
    return getItem(ctx, id, here);
  });
}
