import { z } from 'zod';
import { ReminderText, timeAndRepeat, TimeText } from '#shared/api/today.ts';
import { ReverieError } from '#shared/errors.ts';
import { MemoryText } from '#shared/memory.ts';
import { getBlock } from '../../data/index.ts';
import { tellsOfWhatIsApart } from '../../privacy/index.ts';
import { isContentTerm, termsOf } from '../../text/index.ts';
import { agendaForChat, changeItem, hereAndNow, readSchedule, remindersNow, setReminder } from '../../today/index.ts';
import { belongingOf, fitsOneProject } from '../projects.ts';
import { quotedSource } from './memory.ts';
import { defineTool, type ToolCall } from './tool.ts';

/** What an earlier version of this reply set, and what the model asks to replace. Only this conversation's can go. */
function outdated({ ctx, audience, thread, turn }: ToolCall, sourceId: string, replaces: string | undefined): string[] {
  const own = remindersNow(ctx, audience, hereAndNow(ctx)).filter(({ source }) => source?.threadId === thread.id);
  if (replaces && !own.some(({ id }) => id === replaces))
    throw new ReverieError(
      'invalid-input',
      `${replaces} is no open reminder of this conversation. The user can cancel it in Today.`,
    );
  const isFirst =
    turn.askedIds.includes(sourceId) && !turn.steps.some(({ tool, failed }) => tool === 'remind' && !failed);
  return own.flatMap(({ id, source }) => (id === replaces || (isFirst && source?.blockId === sourceId) ? id : []));
}

/** The project that its wording may come from: words that the user did not say are from what the model had in view. */
function drawnFrom({ ctx, audience, thread, turn }: ToolCall, text: string, sourceId: string): string | null {
  const vouched = getBlock(ctx, audience, sourceId).text;
  const said = new Set(termsOf(vouched));
  if (termsOf(text).every((term) => said.has(term) || !isContentTerm(term))) return null;
  const belonging = belongingOf(ctx, thread.id, turn.givenIds);
  if (fitsOneProject(belonging, thread)) return belonging.projects === 0 ? null : belonging.scope;
  if (!tellsOfWhatIsApart(ctx, text, { vouched, scope: thread.scope, isPrivate: true })) return null;
  throw new ReverieError(
    'invalid-input',
    "This chat draws on more than one project, so word it in the user's own words.",
  );
}

export const remindTool = defineTool({
  name: 'remind',
  description: 'Set a reminder, when the user asks for one. Then tell them the time that the result gives.',
  input: z.object({
    text: ReminderText.describe("What to do, in the user's language"),
    when: TimeText.describe('In English: "Friday at 9am", "in 2 hours", "every Monday at 18:00", or 2026-05-15T09:00'),
    quote: MemoryText.describe("The user's words that ask for it, copied exactly"),
    replaces: z.string().max(200).optional().describe('The id of one from this conversation, to cancel'),
  }),
  detail: ({ text, when }) => `${text} (${when})`,
  run: (call, { text, when, quote, replaces }) => {
    const { ctx } = call;
    const schedule = readSchedule(when, hereAndNow(ctx));
    const sourceId = quotedSource(call, quote).blockId;
    const oldIds = outdated(call, sourceId, replaces);
    return () => {
      const item = setReminder(ctx, { ...schedule, text, sourceId, scope: drawnFrom(call, text, sourceId) });
      for (const id of oldIds) if (id !== item.id) changeItem(ctx, { id, action: 'drop' });
      return `Set, as ${item.id}, for ${timeAndRepeat(item)}. It can be snoozed or cancelled in Today.`;
    };
  },
});

export const agendaTool = defineTool({
  name: 'agenda',
  description: "List the user's reminders, and what they have promised or are waiting for.",
  input: z.object({}),
  detail: () => '',
  run:
    ({ ctx, thread, turn, tokens }) =>
    () => {
      const { text, ids } = agendaForChat(ctx, thread, tokens);
      turn.givenIds.push(...ids);
      return text;
    },
});
