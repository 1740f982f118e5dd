import { z } from 'zod';
import { anything, isObject, maybe, maybeId, maybeText, unwrap, wordsOf, type Format } from '../reading/format.ts';
import { skip, type Found, type FoundConversation, type FoundMessage } from '../reading/found.ts';
import { readMoment } from '../reading/time.ts';
import { identityOf, nextKey, startTrail, type KeyTrail } from './plain-keys.ts';

const Message = z.object({
  role: z.string().trim().toLowerCase(),
  content: anything,
  id: maybeId,
  name: maybeText,
  conversation: maybeId,
  conversation_id: maybeId,
  session_id: maybeId,
  title: maybeText,
  timestamp: anything,
  created_at: anything,
});
type Message = z.infer<typeof Message>;

const Heading = z.object({ id: maybeId, title: maybeText, cwd: maybeText });
const Wrapper = Heading.extend({ conversation: maybeId, session: maybe(Heading), messages: z.array(z.unknown()) });

/** A message with what its surroundings say of it. */
interface Row {
  place: string;
  value: unknown;
  /** Rows of one group, under one label, are one conversation. */
  group: string;
  label?: string | null;
  title?: string | null;
  project?: string | null;
}

const ROLES = new Map<string, FoundMessage['role']>([
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['ai', 'assistant'],
  ['model', 'assistant'],
]);
const MACHINE_ROLES = new Set(['system', 'developer', 'tool', 'function']);
const STRETCH_MESSAGES = 200;

/** Reverie's own history format, and the message lists of the OpenAI and Anthropic APIs. */
export const plainMessages: Format = {
  name: 'messages',
  recognises: (record) => rowsIn(record, '', '').some(({ value }) => isMessage(value)),
  async *read(source) {
    const trails = new Map<string, KeyTrail>();
    const openings = new Map<string, number>();
    let stretch: FoundConversation | undefined;
    for await (const record of source.records()) {
      for (const row of rowsIn(record.value, record.place, String(record.list ?? ''))) {
        const fields = Message.safeParse(row.value).data;
        const message = fields ? readMessage(fields, row.place) : skip(row.place, 'a record with no role');
        if ('kind' in message) yield message;
        if ('kind' in message || !fields) continue;

        const label = fields.conversation ?? fields.conversation_id ?? fields.session_id ?? row.label ?? null;
        const trailId = `${row.group}\n${label ?? ''}`;
        const trail = trails.get(trailId) ?? startTrail(label, message, openings);
        trails.set(trailId, trail);
        if (stretch?.key !== trail.conversationKey || stretch.messages.length === STRETCH_MESSAGES) {
          if (stretch) yield stretch;
          const title =
            row.title ?? fields.title ?? label ?? (trails.size === 1 ? source.stem : `${source.stem} ${trails.size}`);
          const project = row.project ?? null;
          stretch = {
            kind: 'conversation',
            key: trail.conversationKey,
            keyedByOpening: true,
            title,
            project,
            messages: [],
          };
        }
        stretch.messages.push({
          ...message,
          key: nextKey(trail, message),
          identity: identityOf(source.stem, trail, message),
        });
      }
    }
    if (stretch) yield stretch;
  },
};

function isMessage(value: unknown): boolean {
  if (!isObject(value) || typeof value.role !== 'string' || !('content' in value)) return false;
  const role = value.role.trim().toLowerCase();
  return ROLES.has(role) || MACHINE_ROLES.has(role);
}

/** A record is one message, a list of them, or a wrapper around one conversation or several. */
function rowsIn(record: unknown, place: string, group: string): Row[] {
  if (isObject(record) && 'role' in record) return [{ place, value: record, group }];
  return unwrap(record, 'conversations').flatMap((item, count): Row[] => {
    const wrapper = Wrapper.safeParse(Array.isArray(item) ? { messages: item } : item).data;
    if (!wrapper) return [{ place, value: item, group }];
    return wrapper.messages.map((value, index) => ({
      place: `${place}, message ${index + 1}`,
      value,
      group: `${place}/${count}`,
      label: wrapper.conversation ?? wrapper.id ?? wrapper.session?.id,
      title: wrapper.title ?? wrapper.session?.title,
      project: wrapper.cwd ?? wrapper.session?.cwd,
    }));
  });
}

function readMessage(fields: Message, place: string): Omit<FoundMessage, 'key'> | Found {
  const role = ROLES.get(fields.role);
  if (!role) return skip(place, MACHINE_ROLES.has(fields.role) ? 'a system prompt or tool output' : 'an unknown role');
  const words = typeof fields.content === 'number' ? String(fields.content) : wordsOf(fields.content);
  if (words.trim() === '') return skip(place, 'a message with no text');
  const time = fields.timestamp ?? fields.created_at ?? '';
  const said = readMoment(time);
  // Stored under a guessed date it would mislead for good; skipped, it comes in once the file is put right.
  if (!said && time !== '') return skip(place, 'a time that is unreadable or ambiguous (write 2026-05-15T09:12:00Z)');
  const speaker = fields.name?.trim() ?? '';
  return { externalId: fields.id ?? null, role, speaker: speaker === '' ? null : speaker, text: words.trim(), said };
}
