import { z } from 'zod';
import { type BlockPreview, Id, Name } from '../memory.ts';
import type { Proposal } from '../proposal.ts';
import type { Instant } from '../time.ts';
import { method, USER } from './method.ts';

/** What the user said that they would do, what must be done by a day, and what they wait for from someone else. */
export const LoopType = z.enum(['commitment', 'deadline', 'awaited']);
export type LoopType = z.infer<typeof LoopType>;

export type ItemState = 'open' | 'done' | 'dropped';

/** The message in which it came up. */
export interface ItemSource {
  blockId: string;
  threadId: string | null;
  quote: string | null;
  saidAt: Instant;
}

/** An open loop or a reminder. Its days and words are those of the zone that the machine is in now. */
export interface Item {
  /** A loop has the id of the proposal that opened it. */
  id: string;
  type: LoopType | 'reminder';
  text: string;
  scope: string | null;
  state: ItemState;
  /** As 2026-05-15. A loop may have none. */
  day: string | null;
  /** When a reminder goes off, or a snoozed loop comes back. */
  at: Instant | null;
  /** Its day, and a reminder's time, as "Friday 15 May 2026 at 09:00". */
  when: string | null;
  /** As "every Monday and Thursday". */
  repeats: string | null;
  snoozed: boolean;
  /** Its time has come. It is `overdue` too if that was before today. */
  due: boolean;
  overdue: boolean;
  private: boolean;
  source: ItemSource | null;
  closedAt: Instant | null;
}

export interface Brief {
  lines: { text: string; sources: { id: string; text: string }[] }[];
  madeBy: string;
  createdAt: Instant;
}

export interface Today {
  day: string;
  zone: string;
  brief: Brief | null;
  /** Whether `today.brief` would write one now. */
  briefWanted: boolean;
  /** With the overdue, oldest first. */
  due: Item[];
  /** Soonest first. */
  coming: Item[];
  /** Open loops that have no day. */
  undated: Item[];
  /** What was done or dropped today. */
  closed: Item[];
  /** Memories that stop holding within a week. */
  lapsing: (BlockPreview & { validUntil: Instant })[];
  /** The last dream, if it was recent and found anything. */
  dream: { id: string; endedAt: Instant; total: number; proposals: Proposal[] } | null;
  /** `proposals` are a few of those that wait, loops first, and none of that dream's. */
  review: { pending: number; proposals: Proposal[] };
}

/** A time as it was understood. */
export interface Understood extends Pick<Item, 'repeats'> {
  at: Instant;
  when: string;
}

/** As "Friday 15 May 2026 at 09:00, and then every Friday". */
export function timeAndRepeat({ when, repeats }: Pick<Item, 'when' | 'repeats'>): string {
  return [when, repeats].filter(Boolean).join(', and then ');
}

export const ItemAction = z.enum(['done', 'drop', 'snooze', 'undo']);
export type ItemAction = z.infer<typeof ItemAction>;

export const REMINDER_CHARS = 1000;
export const ReminderText = z.string().trim().min(1, 'It is empty.').max(REMINDER_CHARS);
/** ISO 8601, or English words. */
export const TimeText = z.string().trim().min(1, 'It is empty.').max(200);

const Listing = z.object({ scope: Name.optional(), all: z.boolean().default(false) });

export const todayMethods = {
  'today.get': method(USER, z.object({ scope: Name.optional() }))
    .reads('today', 'memory', 'proposals', 'dreams', 'threads', 'spend', 'settings')
    .returns<Today>(),
  'today.count': method(USER, z.object({})).reads('today', 'memory', 'proposals').returns<{ due: number }>(),
  /** Writes today's brief, unless there is one. Without `wait` it only starts to, and only if `briefWanted`. */
  'today.brief': method(USER, z.object({ wait: z.boolean().default(false) })).returns<Brief | null>(),
  /** For a loop or a reminder. Being done with a repeating one leaves its next time; `undo` takes back the last action. */
  'today.change': method(USER, z.object({ id: Id, action: ItemAction, until: TimeText.optional() })).returns<Item>(),

  /** With `all`, the closed ones too. */
  'loops.list': method(USER, Listing).reads('today', 'memory', 'proposals').returns<{ loops: Item[] }>(),

  'reminders.list': method(USER, Listing).reads('today', 'memory').returns<{ reminders: Item[] }>(),
  /** What a line such as "call the vet tomorrow at nine" would set. It sets nothing. */
  'reminders.read': method(USER, z.object({ line: ReminderText }))
    .reads('today')
    .returns<(Understood & { text: string }) | { problem: string }>(),
  /** With no `when`, the time is taken from the text. An ISO time that has passed makes it due at once. */
  'reminders.set': method(
    USER,
    z.object({
      text: ReminderText,
      when: TimeText.optional(),
      scope: Name.optional(),
      private: z.boolean().optional(),
    }),
  ).returns<Item>(),
  /** Only for a caller that shows notifications: each reminder whose time has come is given to one call, ever. */
  'reminders.fire': method(USER, z.object({})).returns<{ fired: Item[]; nextInMs: number | null }>(),
};
