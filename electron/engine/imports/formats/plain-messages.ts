import { unescape } from 'node:querystring';
import { z } from 'zod';
import type { ReadOptions } from '#shared/api/imports.ts';
import { roleNamed, STRETCH_MESSAGES } from '../reading/chat.ts';
import {
  anything,
  fieldAt,
  isObject,
  maybe,
  maybeId,
  maybeText,
  threadWordsOf,
  unwrap,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { skip, WHY, type Found, type FoundConversation, type FoundMessage } from '../reading/found.ts';
import type { JsonRecord } from '../reading/json-records.ts';
import { isUnset, readInOrder, readMoment, readServerMoment, type Moment } from '../reading/time.ts';
import { createKeyring, type Keyring } from './plain-keys.ts';

const Message = z.object({
  role: z.string().trim().toLowerCase(),
  content: anything,
  id: maybeId,
  name: maybeText,
  conversation: maybeId,
  conversation_id: maybeId,
  session_id: maybeId,
  thread_id: maybeId,
  title: maybeText,
  timestamp: anything,
  created_at: anything,
  createdAt: anything,
  create_time: anything,
  created: anything,
  meta: anything,
});
type Message = z.infer<typeof Message>;

const Heading = z.object({ id: maybeId, title: maybeText, cwd: maybeText });
const Wrapper = Heading.extend({
  conversation: maybeId,
  session: maybe(Heading),
  messages: z.array(z.unknown()),
  created: anything,
  created_at: anything,
  createdAt: anything,
  env: anything,
});

/** A message with what its surroundings say of it. */
interface Row {
  place: string;
  value: unknown;
  /** Rows of one group, under one label, are one conversation. */
  group: string;
  label?: string | null;
  title?: string | null;
  project?: string | null;
  began?: Moment | null;
}

const MACHINE_ROLES = new Set(['system', 'developer', 'tool', 'function']);
const BAD_TIME = 'a time that is unreadable or ambiguous (write 2026-05-15T09:12:00Z)';

/** Reverie's own history format, and the message lists of the OpenAI and Anthropic APIs and of the apps built on them. */
export const plainMessages: Format = {
  name: 'messages',
  recognises: (record) => rowsIn({ value: record, place: '' }).some(({ value }) => isMessage(value)),
  async *read(source) {
    const keyring = createKeyring(source.stem);
    const chats = new Map<string, { key: string; said: Moment | null }>();
    const taken = new Set<string>();
    let stretch: FoundConversation | undefined;
    for await (const record of source.records()) {
      for (const row of rowsIn(record)) {
        const read = yield* readRow(row, keyring, source.options);
        if (!read) continue;
        const { message, label, opening } = read;
        const chatId = `${row.group}\n${label ?? ''}`;
        const chat = chats.get(chatId) ?? { key: taken.has(opening) ? message.key : opening, said: row.began ?? null };
        chats.set(chatId, chat);
        taken.add(chat.key);
        if (stretch?.key !== chat.key || stretch.messages.length === STRETCH_MESSAGES) {
          if (stretch) yield stretch;
          const title =
            row.title ?? read.title ?? label ?? (chats.size === 1 ? source.stem : `${source.stem} ${chats.size}`);
          stretch = {
            kind: 'conversation',
            key: chat.key,
            keyedByOpening: true,
            title,
            project: row.project ?? null,
            messages: [],
          };
        }
        stretch.messages.push({ ...message, said: (chat.said = message.said ?? chat.said) });
      }
    }
    if (stretch) yield stretch;
  },
};

/** The key that each message of a record has when it is read as plain messages, by the message's id. */
export function plainKeysOf(record: JsonRecord): Map<string | null, string> {
  const keyring = createKeyring('');
  const keys = new Map<string | null, string>();
  for (const row of rowsIn(record)) {
    const { done, value } = readRow(row, keyring, {}).next();
    if (done && value) keys.set(value.message.externalId, value.message.key);
  }
  return keys;
}

function isMessage(value: unknown): boolean {
  if (!isObject(value) || typeof value.role !== 'string' || !('content' in value)) return false;
  return roleNamed(value.role) !== undefined || MACHINE_ROLES.has(value.role.trim().toLowerCase());
}

/** A record is one message, a list of them, or a wrapper around one conversation or several. */
function rowsIn({ value: record, place, list }: JsonRecord): Row[] {
  const group = String(list ?? '');
  if (isObject(record) && 'role' in record) return [{ place, value: record, group }];
  return unwrap(record, 'conversations').flatMap((item, count): Row[] => {
    const wrapper = Wrapper.safeParse(Array.isArray(item) ? { messages: item } : item).data;
    if (!wrapper?.messages.length) return [{ place, value: item, group }];
    const about = {
      group: `${place}/${count}`,
      label: wrapper.conversation ?? wrapper.id ?? wrapper.session?.id,
      title: wrapper.title ?? wrapper.session?.title,
      project: wrapper.cwd ?? wrapper.session?.cwd ?? ampsFolder(wrapper.env),
      began: readServerMoment(wrapper.created ?? wrapper.created_at ?? wrapper.createdAt),
    };
    return wrapper.messages.map((value, index) => ({ ...about, place: `${place}, message ${index + 1}`, value }));
  });
}

function ampsFolder(env: unknown): string | undefined {
  const uri = fieldAt(unwrap(fieldAt(env, 'initial'), 'trees')[0], 'uri');
  return typeof uri === 'string' && uri.startsWith('file://')
    ? unescape(uri.replace(/^file:\/\/(\/(?=\w(:|%3A)))?/i, ''))
    : undefined;
}

interface Read {
  message: FoundMessage;
  label: string | null;
  title: Message['title'];
  /** A key for a conversation that begins with it. */
  opening: string;
}

/** Returns the row's message, or yields why there is none. */
function* readRow(
  { place, value, ...row }: Row,
  keyring: Keyring,
  options: ReadOptions,
): Generator<Found, Read | undefined> {
  const fields = Message.safeParse(value).data;
  const role = roleNamed(fields?.role);
  const content = typeof fields?.content === 'number' ? String(fields.content) : fields?.content;
  const text = threadWordsOf(content).trim();
  if (!fields || !role || !text) {
    const isMachine = MACHINE_ROLES.has(fields?.role ?? '');
    yield skip(
      place,
      !fields
        ? 'a record with no role'
        : role
          ? WHY.noText
          : isMachine
            ? 'a system prompt or tool output'
            : 'an unknown role',
    );
    return undefined;
  }
  const { timestamp, created_at: createdAt } = fields;
  const time = [
    timestamp,
    createdAt,
    fields.createdAt,
    fields.create_time,
    fields.created,
    fieldAt(fields.meta, 'sentAt'),
  ].find((each) => !isUnset(each));
  const said = readInOrder(time, options.dateOrder);
  const label = fields.conversation ?? fields.conversation_id ?? fields.session_id ?? row.label ?? null;
  const own = { externalId: fields.id ?? null, role, speaker: fields.name?.trim() ? fields.name.trim() : null };

  // Keys are made from what the first version read of a row, so that its stores know them. Rows that it skipped go apart.
  const [firstText, firstTime] = [wordsOf(content).trim(), timestamp ?? createdAt ?? ''];
  const firstSaid = readMoment(firstTime);
  const { opening, ...keys } =
    firstText && (firstSaid || firstTime === '')
      ? keyring(row.group, label, { ...own, text: firstText, said: firstSaid })
      : keyring(`${row.group}+`, label, { ...own, text, said: said === 'ambiguous' ? null : said });

  if (said === 'ambiguous') yield { kind: 'ambiguous-date', place, example: String(time) };
  // Stored under a guessed date it would mislead for good; skipped, it comes in once the file is put right.
  if (said === 'ambiguous' || (!said && time !== undefined)) {
    yield skip(place, BAD_TIME);
    return undefined;
  }
  // A label that was typed twice may differ in its spaces, or in how its accents are composed.
  const tidyLabel = (label ?? fields.thread_id)?.normalize().replace(/\s+/g, ' ').trim() ?? null;
  return { message: { ...own, ...keys, text, said }, label: tidyLabel, title: fields.title, opening };
}
