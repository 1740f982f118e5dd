import { z } from 'zod';
import { parseJson } from '#shared/json.ts';
import { conversationOf, messageOf, type Entry } from '../reading/chat.ts';
import { withDraftsApplied, type Draft } from '../reading/drafts.ts';
import {
  anything,
  fieldAt,
  type Format,
  isObject,
  maybe,
  maybeFlag,
  maybeId,
  maybeText,
  pathTo,
  unwrap,
} from '../reading/format.ts';
import { keyOf, skip, takenBack, WHY, type Found, type FoundMemory } from '../reading/found.ts';
import { readServerMoment, type Moment } from '../reading/time.ts';
import { canvasStep } from './chatgpt-canvas.ts';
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
      text: maybeText,
      user_profile: maybeText,
      user_instructions: maybeText,
      model_set_context: maybeText,
    }),
  ),
  metadata: maybe(
    z.object({
      is_visually_hidden_from_conversation: maybeFlag,
      is_async_task_result_message: maybeFlag,
      canvas: maybe(z.object({ textdoc_id: maybeId, is_failure: maybeFlag })),
      chatgpt_sdk: maybe(z.object({ widget_state: anything })),
      user_context_message_data: maybe(z.object({ about_user_message: maybeText, about_model_message: maybeText })),
    }),
  ),
});
type Message = z.infer<typeof Message>;
/** Stands for one that is no object at all, so that it is counted. */
const UNREADABLE = Message.parse({});

const Chat = z.object({
  id: maybeId,
  conversation_id: maybeId,
  title: maybeText,
  create_time: anything,
  current_node: maybeId,
  is_do_not_remember: maybeFlag,
  mapping: z.record(
    z.string(),
    z
      .object({ parent: maybeId, message: Message.nullish().catch(UNREADABLE) })
      .nullable()
      .catch({ parent: null, message: UNREADABLE }),
  ),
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
        if (!chat) yield skip(place, WHY.unknown);
        else if (chat.is_do_not_remember) yield skip(place, 'a chat that was excluded from memory');
        else yield* readChat(chat, place, remembered);
      }
    }
  },
};

function readChat(chat: Chat, place: string, remembered: Set<string>): AsyncIterable<Found> {
  const chatId = chat.conversation_id ?? chat.id ?? keyOf(chat.title, readServerMoment(chat.create_time)?.at);
  const branch = displayedBranch(chat);
  const steps: (Entry | Draft)[] = [];
  let said = readServerMoment(chat.create_time);
  let openCanvas = '';
  for (const [index, nodeId] of branch.entries()) {
    const message = chat.mapping[nodeId]?.message;
    if (!message) continue;
    said = readServerMoment(message.create_time) ?? said;
    const own = { ...idsOf(chatId, nodeId, message), said };
    if (/^canmore\.(create|update)_textdoc$/.test(message.recipient ?? '')) {
      // The tool's answer says which canvas was meant, and whether the edit worked.
      const answer = chat.mapping[branch[index + 1] ?? '']?.message?.metadata?.canvas;
      const isNew = message.recipient === 'canmore.create_textdoc';
      openCanvas = answer?.textdoc_id ?? (isNew ? nodeId : openCanvas);
      const call = answer?.is_failure ? undefined : parseJson(message.content?.text ?? textOf(message));
      steps.push({ kind: 'draft', of: openCanvas, ...own, ...canvasStep(call) });
      continue;
    }
    const memories = memoriesIn(message, said);
    for (const memory of memories) {
      steps.push(remembered.has(memory.key) ? skip(place, WHY.copy) : memory);
      remembered.add(memory.key);
    }
    const entry = entryOf(message, own, place);
    if (memories.length === 0 || !('kind' in entry)) steps.push(entry);
  }
  const shown = new Set(branch);
  for (const [nodeId, node] of Object.entries(chat.mapping)) {
    if (!node?.message || shown.has(nodeId)) continue;
    steps.push(takenBack(place, idsOf(chatId, nodeId, node.message).key));
  }
  return conversationOf({ key: keyOf('chatgpt', chatId), title: chat.title, place }, withDraftsApplied(place, steps));
}

function idsOf(chatId: string, nodeId: string, message: Message): { key: string; externalId: string } {
  const externalId = message.id ?? nodeId;
  return { key: keyOf('chatgpt', chatId, externalId), externalId };
}

function entryOf(
  message: Message,
  own: { key: string; externalId: string; said: Moment | null },
  place: string,
): Entry {
  const role = message.author?.role;
  const report = role === 'user' ? '' : reportIn(message);
  if (report) return messageOf(place, { ...own, role: 'assistant', text: withoutMarkers(report) });
  if (role === 'tool' || (message.recipient ?? 'all') !== 'all') return skip(place, WHY.machinery);
  if (role === 'system' || message.metadata?.is_visually_hidden_from_conversation) return skip(place, WHY.injected);
  const type = message.content?.content_type ?? 'text';
  if (MACHINERY.test(type)) return skip(place, WHY.machinery);
  if ((role !== 'user' && role !== 'assistant') || !SPOKEN.has(type)) return skip(place, WHY.unknownMessage);
  return messageOf(place, { ...own, role, text: role === 'user' ? textOf(message) : withoutMarkers(textOf(message)) });
}

/** A deep research report is the answer to a tool call, or is inside the state of the widget that shows it. */
function reportIn(message: Message): string {
  if (message.metadata?.is_async_task_result_message && SPOKEN.has(message.content?.content_type ?? 'text'))
    return textOf(message);
  const state = message.metadata?.chatgpt_sdk?.widget_state;
  const report = state ? fieldAt(typeof state === 'string' ? parseJson(state) : state, 'report_message') : undefined;
  return report ? textOf(Message.safeParse(report).data ?? UNREADABLE) : '';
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
