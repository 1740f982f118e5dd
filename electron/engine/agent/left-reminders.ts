import type { Block } from '#shared/memory.ts';
import { BOOKKEEPING, type ReminderRow } from '../data/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { changeItem, findReminder, hereAndNow, remindersNow } from '../today/index.ts';

const NAME_CHARS = 60;

function tell(ctx: Context, title: string, reminders: readonly ReminderRow[], advice: string): void {
  const names = reminders.map(({ text }) => `“${preview(text, NAME_CHARS)}”`).join(', ');
  if (names) ctx.emit({ type: 'notice', title, body: `${names}. ${advice}` });
}

/**
 * Calls off the reminders that a branch's first message asked for, since its other version asks anew, and gives their
 * ids. Those asked for further on stay set: a missed reminder costs more than one too many.
 */
export function leaveReminders(ctx: Context, branch: readonly Block[]): string[] {
  const { going = [], staying = [] } = Object.groupBy(
    remindersNow(ctx, BOOKKEEPING, hereAndNow(ctx)).filter(
      ({ source, fired, rule }) => (rule !== null || !fired) && branch.some(({ id }) => id === source?.blockId),
    ),
    ({ source, earlier }) => (source?.blockId === branch[0]?.id && earlier.length === 0 ? 'going' : 'staying'),
  );
  for (const { id } of going) changeItem(ctx, { id, action: 'drop' });
  tell(ctx, 'Reminder called off', going, 'It goes with the wording that you left, and comes back with it.');
  tell(ctx, 'Reminder still set', staying, 'It is from the version that you left, and can be cancelled in Today.');
  return going.map(({ id }) => id);
}

export function restoreReminders(ctx: Context, ids: readonly string[]): void {
  for (const id of ids) {
    const reminder = findReminder(ctx, id, hereAndNow(ctx));
    if (reminder?.state === 'dropped' && reminder.earlier.length > 0) changeItem(ctx, { id, action: 'undo' });
  }
}
