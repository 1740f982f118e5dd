import { z } from 'zod';
import {
  UNKNOWN_RECORD,
  anything,
  isObject,
  maybe,
  maybeId,
  maybeText,
  pathTo,
  unwrap,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, type Found, type FoundMemory, type FoundMessage } from '../reading/found.ts';
import { readServerMoment, type Moment } from '../reading/time.ts';
import { withoutMarkers } from './chatgpt-markers.ts';

const Message = z.object({
  id: maybeId,
  author: maybe(z.object({ role: maybeText })),
  recipient: maybeText,
  create_time: anything,
  content: maybe(
    z.object({
      content_type: maybeText,
      parts: maybe(z.array(z.unknown())),
      user_profile: maybeText,
      user_instructions: maybeText,
      model_set_context: maybeText,
    }),
  ),
  metadata: maybe(
    z.object({
      is_visually_hidden_from_conversation: maybe(z.boolean()),
      user_context_message_data: maybe(z.object({ about_user_message: maybeText, about_model_message: maybeText })),
    }),
  ),
});
type Message = z.infer<typeof Message>;

const Chat = z.object({
  id: maybeId,
  conversation_id: maybeId,
  title: maybeText,
  create_time: anything,
  current_node: maybeId,
  is_do_not_remember: maybe(z.boolean()),
  mapping: z.record(z.string(), maybe(z.object({ parent: maybeId, message: maybe(Message) }))),
});
type Chat = z.infer<typeof Chat>;

const SPOKEN = new Set(['text', 'multimodal_text']);
const MACHINERY =
  /^(code|thoughts|reasoning_recap|(user|model)_editable_context|execution_output|tether_\w+|sonic_webpage|system_error)$/;

export const chatGpt: Format = {
  name: 'chatgpt',
  recognises: (record) => unwrap(record, 'conversations').some((chat) => isObject(chat) && isObject(chat.mapping)),
  async *read(source) {
    // Custom instructions and saved memories are repeated in every chat.
    const remembered = new Set<string>();
    for await (const { place, value } of source.records()) {
      for (const item of unwrap(value, 'conversations')) {
        const chat = Chat.safeParse(item).data;
        if (!chat) yield skip(place, UNKNOWN_RECORD);
        else if (chat.is_do_not_remember) yield skip(place, 'a chat that was excluded from memory');
        else yield* readChat(chat, place, remembered);
      }
    }
  },
};

function* readChat(chat: Chat, place: string, remembered: Set<string>): Generator<Found> {
  const chatId = chat.conversation_id ?? chat.id ?? keyOf(chat.title, readServerMoment(chat.create_time)?.at);
  const messages: FoundMessage[] = [];
  let said = readServerMoment(chat.create_time);
  for (const nodeId of displayedBranch(chat)) {
    const message = chat.mapping[nodeId]?.message;
    if (!message) continue;
    said = readServerMoment(message.create_time) ?? said;
    for (const memory of memoriesIn(message, said)) {
      if (!remembered.has(memory.key)) yield memory;
      remembered.add(memory.key);
    }
    const role = message.author?.role;
    if ((role !== 'user' && role !== 'assistant') || !isShown(message)) continue;
    const type = message.content?.content_type ?? 'text';
    if (!SPOKEN.has(type)) {
      if (!MACHINERY.test(type)) yield skip(place, 'a message of an unknown kind');
      continue;
    }
    const text = (role === 'assistant' ? withoutMarkers(textOf(message)) : textOf(message)).trim();
    const externalId = message.id ?? nodeId;
    if (text) messages.push({ key: keyOf('chatgpt', chatId, externalId), externalId, role, speaker: null, text, said });
  }
  if (messages.length === 0) yield skip(place, 'a chat with no text');
  else
    yield { kind: 'conversation', key: keyOf('chatgpt', chatId), title: chat.title ?? null, project: null, messages };
}

/** Edits and regenerations are siblings; only the branch that was on show is the conversation. */
function displayedBranch({ mapping, current_node: current }: Chat): string[] {
  const leaf = current && Object.hasOwn(mapping, current) ? current : newestLeaf(mapping);
  return pathTo(leaf, (id) => mapping[id]?.parent ?? undefined);
}

function newestLeaf(mapping: Chat['mapping']): string | undefined {
  const parents = new Set(Object.values(mapping).map((node) => node?.parent));
  const timeOf = (id: string): number => readServerMoment(mapping[id]?.message?.create_time)?.at ?? 0;
  return Object.keys(mapping)
    .filter((id) => !parents.has(id))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .at(-1);
}

function isShown(message: Message): boolean {
  return (message.recipient ?? 'all') === 'all' && !message.metadata?.is_visually_hidden_from_conversation;
}

function textOf(message: Message): string {
  const parts = message.content?.parts ?? [];
  const words = parts
    .map((part) => (isObject(part) && part.content_type === 'audio_transcription' ? part.text : part))
    .filter((part) => typeof part === 'string' && part.trim() !== '');
  const images = parts.filter((part) => isObject(part) && part.content_type === 'image_asset_pointer');
  return words.length === 0 ? '' : [...images.map(() => '[image]'), ...words].join('\n');
}

function memoriesIn(message: Message, said: Moment | null): FoundMemory[] {
  const memory = (text: string | null | undefined, type: FoundMemory['type']): FoundMemory[] =>
    text?.trim() ? [{ kind: 'memory', key: keyOf('chatgpt', text.trim()), text: text.trim(), type, said }] : [];
  if (message.recipient === 'bio') {
    return /^\s*forget\b/i.test(textOf(message)) ? [] : memory(textOf(message), 'fact');
  }
  const { content, metadata } = message;
  const custom = metadata?.user_context_message_data;
  const saved = content?.model_set_context?.split(/^\d+\. (?:\[[\d-]+\]\. )?/m) ?? [];
  return [
    ...memory(custom?.about_user_message ?? fenced(content?.user_profile), 'fact'),
    ...memory(custom?.about_model_message ?? fenced(content?.user_instructions), 'preference'),
    ...saved.flatMap((text) => memory(text, 'fact')),
  ];
}

/** The user's words stand in a code fence, inside boilerplate addressed to the model. */
function fenced(text: string | null | undefined): string | null | undefined {
  return text?.includes('```') ? text.slice(text.indexOf('```') + 3, text.lastIndexOf('```')) : text;
}
