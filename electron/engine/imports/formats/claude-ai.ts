import { z } from 'zod';
import {
  UNKNOWN_RECORD,
  anything,
  isObject,
  maybe,
  maybeId,
  maybeText,
  pathTo,
  taggedSpans,
  unwrap,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, type Found, type FoundMessage } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';

const Message = z.object({
  uuid: maybeId,
  parent_message_uuid: maybeId,
  // One from an unknown sender is not kept, but the branch still runs through it.
  sender: maybe(z.enum(['human', 'assistant'])),
  created_at: anything.transform(readServerMoment),
  text: maybeText,
  content: maybe(z.array(z.unknown())),
});
type Message = z.infer<typeof Message>;

const Chat = z.object({
  uuid: maybeId,
  name: maybeText,
  created_at: anything.transform(readServerMoment),
  current_leaf_message_uuid: maybeId,
  chat_messages: z.array(z.unknown()),
});
type Chat = z.infer<typeof Chat>;

const THINKING = taggedSpans('antThinking');
const ARTIFACT_TAGS = /<\/?antArtifact\b[^<>]*>/g;

export const claudeAi: Format = {
  name: 'claude-ai',
  recognises: (record) =>
    unwrap(record, 'conversations').some((chat) => isObject(chat) && Array.isArray(chat.chat_messages)),
  async *read(source) {
    for await (const { place, value } of source.records()) {
      for (const item of unwrap(value, 'conversations')) {
        const chat = Chat.safeParse(item).data;
        if (chat) yield* readChat(chat, place);
        else yield skip(place, isObject(item) && 'uuid' in item ? 'a chat with no text' : UNKNOWN_RECORD);
      }
    }
  },
};

function* readChat(chat: Chat, place: string): Generator<Found> {
  const parsed = chat.chat_messages.map((message) => Message.safeParse(message).data);
  for (const message of parsed) if (!message?.sender) yield skip(place, 'a message of an unknown kind');

  const chatId = chat.uuid ?? keyOf(chat.name, chat.created_at?.at);
  const messages: FoundMessage[] = [];
  let said = chat.created_at;
  for (const message of displayedBranch(
    parsed.filter((each) => each !== undefined),
    chat,
  )) {
    said = message.created_at ?? said;
    const text = textOf(message);
    if (!text || !message.sender) continue;
    const key = keyOf('claude-ai', chatId, message.uuid ?? keyOf(messages.length, text));
    const role = message.sender === 'human' ? 'user' : 'assistant';
    messages.push({ key, externalId: message.uuid ?? null, role, speaker: null, text, said });
  }
  if (messages.length === 0) yield skip(place, 'a chat with no text');
  else
    yield { kind: 'conversation', key: keyOf('claude-ai', chatId), title: chat.name ?? null, project: null, messages };
}

/** Every branch sits in the one array, and older exports are out of order, with a prompt and its reply at one time. */
function displayedBranch(messages: Message[], chat: Chat): Message[] {
  const rank = (message: Message): number => (message.created_at?.at ?? 0) + (message.sender === 'human' ? 0 : 0.5);
  const inOrder = messages.every((each) => each.created_at) ? messages.toSorted((a, b) => rank(a) - rank(b)) : messages;
  const byId = new Map(messages.map((message) => [message.uuid ?? '', message]));
  const named = (id: string | null | undefined): Message | undefined => (id ? byId.get(id) : undefined);
  const parents = new Set(messages.map((message) => named(message.parent_message_uuid)));
  parents.delete(undefined);
  if (parents.size === 0) return inOrder;
  const leaf = named(chat.current_leaf_message_uuid) ?? inOrder.findLast((message) => !parents.has(message));
  return pathTo(leaf, (message) => named(message.parent_message_uuid));
}

function textOf(message: Message): string {
  // `text` is a flattened copy with the thinking mixed in.
  const text = message.content?.length ? wordsOf(message.content) : (message.text ?? '');
  return (message.sender === 'human' ? text : text.replace(THINKING, '').replace(ARTIFACT_TAGS, '')).trim();
}
