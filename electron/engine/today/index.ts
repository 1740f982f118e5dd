import type { Item, todayMethods, Understood } from '#shared/api/today.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { CLOSED } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import { markedIf } from '../privacy/index.ts';
import { changeItem } from './actions.ts';
import { agendaFor, entriesFor } from './agenda.ts';
import { askForBrief, BRIEF_JOB, briefFor, isBriefWanted, writeBrief } from './brief.ts';
import { type Here, hereAndNow, ruleInWords, timeInWords } from './calendar.ts';
import { inOrder, listLoops } from './loops.ts';
import { fireReminders, reminderItem, remindersNow, setReminder } from './reminders.ts';
import { readLine } from './time-words/line.ts';
import { NO_TIME, readScheduleOrPast, type Schedule } from './time-words/schedule.ts';

export { changeItem } from './actions.ts';
export { openItemsFrom } from './agenda.ts';
export { hereAndNow } from './calendar.ts';
export { LOOP_FIELDS, LOOPS_INSTRUCTIONS, readingLoops } from './extraction.ts';
export { agendaForChat, dueForTurn, dueToBringUp } from './in-chat.ts';
export { listLoops } from './loops.ts';
export { findReminder, remindersNow, setReminder } from './reminders.ts';
export { readLine } from './time-words/line.ts';
export { NO_TIME, readSchedule } from './time-words/schedule.ts';

function readWhole(line: string, here: Here): Schedule & { text: string } {
  const read = readLine(line.replace(/^remind me\b/i, ''), here);
  if (!read) throw new ReverieError('invalid-input', NO_TIME);
  if (read.text === '') throw new ReverieError('invalid-input', 'What is it about? Add a few words to the time.');
  return read;
}

function understand(ctx: Context, line: string): (Understood & Pick<Item, 'text'>) | { problem: string } {
  const here = hereAndNow(ctx);
  try {
    const { text, at, repeat } = readWhole(line, here);
    return { text, at, when: timeInWords(at, here), repeats: repeat && ruleInWords(repeat.rule) };
  } catch (error) {
    if (hasCode(error, 'invalid-input')) return { problem: error.message };
    throw error;
  }
}

export const todayFeature: Feature<typeof todayMethods> = {
  jobs: { [BRIEF_JOB.job]: { run: writeBrief } },
  handlers: {
    'today.get'(ctx, { scope }, { audience }) {
      const here = hereAndNow(ctx);
      // The brief is of every project.
      const whole = scope === undefined;
      return ctx.store.snapshot(() => ({
        ...agendaFor(ctx, audience, here),
        brief: whole ? briefFor(ctx, here) : null,
        briefWanted: whole && isBriefWanted(ctx, here),
      }));
    },
    'today.count': (ctx, _, { audience }) => ({
      due: entriesFor(ctx, audience, hereAndNow(ctx)).filter(({ item }) => item.due).length,
    }),
    'today.brief': (ctx, { wait }, { signal }) => askForBrief(ctx, wait, signal),
    'today.change': changeItem,

    'loops.list': (ctx, { all }, { audience }) => ({ loops: listLoops(ctx, audience, all) }),

    'reminders.list'(ctx, { all }, { audience }) {
      const here = hereAndNow(ctx);
      const items = remindersNow(ctx, audience, here, all ? CLOSED.all : CLOSED.none).map((row) =>
        reminderItem(row, here),
      );
      return { reminders: inOrder(items, here) };
    },
    'reminders.read': (ctx, { line }) => understand(ctx, line),
    'reminders.set'(ctx, { text, when, scope, private: wanted = false }) {
      const here = hereAndNow(ctx);
      const read = when === undefined ? readWhole(text, here) : { text, ...readScheduleOrPast(when, here) };
      const item = markedIf(ctx, wanted, () => setReminder(ctx, { ...read, scope }));
      return { ...item, private: wanted || item.private };
    },
    'reminders.fire': fireReminders,
  },
};
