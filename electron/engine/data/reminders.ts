import type { Instant } from '#shared/time.ts';
import { insert, rows, write } from './query.ts';
import type { WithStore } from './store.ts';
import type { ItemRow } from './today.ts';
import { type Audience, BOOKKEEPING, isPrivate, readsEveryProject } from './visibility.ts';

export interface RepeatRule {
  unit: 'day' | 'week' | 'month' | 'year';
  every: number;
  /** In order, from 1 for Monday. */
  weekdays: number[];
  /** Of the month. A month that is too short has it on its last day. */
  day: number;
}

export interface ReminderStanding extends Pick<ItemRow, 'state' | 'closedAt'> {
  dueAt: Instant | null;
  fired: boolean;
  next: string | null;
}

export interface ReminderRow extends ItemRow, ReminderStanding {
  rule: RepeatRule | null;
  updatedAt: Instant;
  earlier: ReminderStanding[];
  /** The reply that set it or, until that is written, all that its thread has in view. A model worded both with the same things in view, so they are private together. */
  answerId: string | null;
}

const selected = rows<ReminderRow, [Audience, { id: string | null; closedSince: Instant }]>(
  `SELECT *, ${['id', 'sourceId', 'answerId'].map((name) => isPrivate(`found.${name}`)).join(' OR ')} AS private FROM (
     SELECT reminder.id, reminder.text, coalesce(reminder.scope, said.scope) AS scope, sourceId, dueAt, fired, rule, next,
       updatedAt, state, closedAt, earlier, raisedFor, raisedIn,
       iif(sourceId IS NULL, NULL,
         json_object('blockId', said.id, 'threadId', said.threadId, 'quote', NULL, 'saidAt', said.createdAt)) AS source,
       coalesce((SELECT id FROM visible(memory_block) WHERE threadId = said.threadId AND level = 'message' AND +seq > afterSeq
        AND +role = 'assistant' ORDER BY +seq LIMIT 1), 'in:' || said.threadId) AS answerId
     FROM reminder LEFT JOIN visible(memory_block) AS said ON said.id = sourceId
     WHERE reminder.id = coalesce(@id, reminder.id) AND coalesce(closedAt >= @closedSince, TRUE)
     ORDER BY reminder.rowid) AS found`,
  { private: 'boolean', fired: 'boolean', source: 'json', rule: 'json', earlier: 'json' },
);

/** The open ones, and those closed since then. Its project says who sees one, even if its message is left by an edit. No client does. */
export function reminderRows(ctx: WithStore, audience: Audience, closedSince: Instant, id?: string): ReminderRow[] {
  if (audience.client) return [];
  const hidesPrivate = ctx.hidesPrivateFrom?.(audience) ?? false;
  return selected(ctx, BOOKKEEPING, { id: id ?? null, closedSince })
    .filter(({ scope }) => readsEveryProject(audience) || scope === null || scope === audience.scope)
    .filter((reminder) => !(hidesPrivate && reminder.private));
}

export const insertReminder = insert<
  Pick<ReminderRow, 'id' | 'text' | 'scope' | 'dueAt' | 'rule' | 'next' | 'updatedAt'> & {
    sourceId: string | null;
    afterSeq: number;
  }
>('reminder');
export const updateReminder = write<[ReminderStanding & Pick<ReminderRow, 'id' | 'updatedAt' | 'earlier'>]>(
  `UPDATE reminder SET state = @state, closedAt = @closedAt, dueAt = @dueAt, fired = @fired, next = @next,
     updatedAt = @updatedAt, earlier = @earlier WHERE id = @id`,
);
