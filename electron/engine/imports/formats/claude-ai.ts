import { z } from 'zod';
import { conversationOf, displayedBranch, messageOf, type Entry, type Node } from '../reading/chat.ts';
import { withDraftsApplied, type Draft } from '../reading/drafts.ts';
import {
  anything,
  isObject,
  maybe,
  maybeId,
  maybeList,
  maybeText,
  taggedSpans,
  unwrap,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, takenBack, WHY, type Found } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';

const Message = z
  .object({
    uuid: maybeId,
    parent_message_uuid: maybeId,
    sender: maybe(z.enum(['human', 'assistant'])),
    created_at: anything,
    text: maybeText,
    content: maybeList,
    attachments: maybe(z.array(maybe(z.object({ file_name: maybeText, extracted_content: maybeText })))),
  })
  .transform(({ uuid, parent_message_uuid, sender, created_at, ...rest }) => {
    const role = sender === 'human' ? 'user' : (sender ?? undefined);
    const node: Node = { id: uuid, parent: parent_message_uuid, role, said: readServerMoment(created_at) };
    return { ...node, ...rest };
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

/** An artifact, or in newer chats a file that Claude wrote. */
const Writing = z.object({
  type: z.literal('tool_use'),
  name: z.enum(['artifacts', 'create_file', 'str_replace']),
  input: z.object({
    id: maybeId,
    path: maybeText,
    title: maybeText,
    content: maybeText,
    file_text: maybeText,
    old_str: maybeText,
    new_str: maybeText,
  }),
});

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
        else yield skip(place, isObject(item) && 'uuid' in item ? WHY.emptyChat : WHY.unknown);
      }
    }
  },
};

function readChat(chat: Chat, place: string): AsyncIterable<Found> {
  const chatId = chat.uuid ?? keyOf(chat.name, chat.created_at?.at);
  const parsed = chat.chat_messages.map((message) => Message.safeParse(message).data);
  const branch = new Set(
    displayedBranch(
      parsed.filter((each) => each !== undefined),
      chat.current_leaf_message_uuid,
    ),
  );
  const steps: (Entry | Draft)[] = [];
  let spoken = 0;
  for (const message of branch) {
    const text = message.role ? textOf(message) : '';
    const key = keyOf('claude-ai', chatId, message.id ?? keyOf(spoken, text));
    if (text) spoken++;
    steps.push(...stepsOf(message, key, place));
  }
  const shown = new Set([...branch].map(({ id }) => id));
  for (const message of parsed) {
    if (message && branch.has(message)) continue;
    if (!message?.id) steps.push(skip(place, WHY.unknownMessage));
    else if (shown.has(message.id)) steps.push(skip(place, WHY.copy));
    else {
      const abandoned = stepsOf(message, keyOf('claude-ai', chatId, message.id), place);
      steps.push(...abandoned.map((step) => ('key' in step ? takenBack(place, step.key) : step)));
    }
  }
  const heading = { key: keyOf('claude-ai', chatId), title: chat.name, said: chat.created_at, place };
  return conversationOf(heading, withDraftsApplied(place, steps));
}

/** A message's own words, with what was pasted into it and the artifacts that it wrote. */
function stepsOf(message: Message, key: string, place: string): (Entry | Draft)[] {
  const { role, said, id: externalId = null } = message;
  if (!role) return [skip(place, WHY.unknownMessage)];
  const pasted = (message.attachments ?? []).map((file, index) => {
    const text = file?.extracted_content ?? '';
    const fields = {
      key: keyOf(key, 'attachment', index),
      said,
      speaker: file?.file_name?.trim() ? file.file_name : 'Pasted text',
    };
    return messageOf(place, { ...fields, role: 'document', text }, 'an attachment with no text');
  });
  const written = (message.content ?? []).flatMap((block, index): Draft[] => {
    const input = isObject(block) && block.type === 'tool_use' ? Writing.safeParse(block).data?.input : undefined;
    if (!input) return [];
    const { id, path, title, content, file_text: file, old_str: old, new_str: fresh } = input;
    const edited = (text?: string): string | undefined =>
      old && text?.includes(old) ? text.replace(old, () => fresh ?? '') : undefined;
    const write = (before?: string): string | undefined => (old ? edited(before) : (content ?? file ?? undefined));
    return [
      {
        kind: 'draft',
        of: id ?? path ?? '',
        key: keyOf(key, 'artifact', index),
        externalId: null,
        said,
        title: title ?? undefined,
        write,
      },
    ];
  });
  const words = messageOf(place, { key, externalId, role, text: textOf(message), said });
  return 'kind' in words && pasted.length + written.length > 0
    ? [...pasted, ...written]
    : [...pasted, words, ...written];
}

function textOf(message: Message): string {
  // `text` is a flattened copy with the thinking mixed in.
  const text = message.content?.length ? wordsOf(message.content) : (message.text ?? '');
  return (message.role === 'user' ? text : text.replace(THINKING, '').replace(ARTIFACT_TAGS, '')).trim();
}
