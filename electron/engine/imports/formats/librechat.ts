import { z } from 'zod';
import { treeOf, type TextNode } from '../reading/chat.ts';
import {
  anything,
  isObject,
  maybeFlag,
  maybeId,
  maybeList,
  maybeText,
  threadWordsOf,
  type Format,
} from '../reading/format.ts';
import { skip, WHY } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';

const Message = z.object({
  messageId: maybeId,
  parentMessageId: maybeId,
  isCreatedByUser: maybeFlag,
  error: maybeFlag,
  createdAt: anything,
  text: maybeText,
  content: maybeList,
  children: maybeList,
});

const Chat = z.object({
  conversationId: maybeId,
  title: maybeText,
  branches: maybeFlag,
  messages: maybeList,
  messagesTree: maybeList,
});

export const libreChat: Format = {
  name: 'librechat',
  recognises: (chat) =>
    isObject(chat) &&
    [chat.messagesTree, chat.messages]
      .flat()
      .some((message) => isObject(message) && 'isCreatedByUser' in message && !('role' in message)),
  async *read(source) {
    for await (const { place, value } of source.records()) {
      const chat = Chat.safeParse(value).data;
      const list = chat?.messagesTree ?? chat?.messages;
      if (!chat || !list) {
        yield skip(place, WHY.unknown);
        continue;
      }
      const nodes = flattened(list);
      const known = nodes.filter((node) => node !== undefined);
      // Without branches the file is the displayed path, whatever its links say.
      if (chat.branches === false) for (const [index, node] of known.entries()) node.parent = known[index - 1]?.id;
      const said = known.find((node) => node.said)?.said;
      yield* treeOf(
        'librechat',
        { id: chat.conversationId ?? source.stem, title: chat.title, said, place, leaf: lastLeaf(known) },
        nodes,
      );
    }
  },
};

/** Without recursion, since a long chat nests as deep as it is long. */
function flattened(list: unknown[]): (TextNode | undefined)[] {
  const nodes: (TextNode | undefined)[] = [];
  const waiting: { value: unknown; under: TextNode['id'] }[] = list.map((value) => ({ value, under: null })).reverse();
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const message = Message.safeParse(next.value).data;
    nodes.push(message && nodeOf(message, next.under));
    for (const value of message?.children?.toReversed() ?? []) waiting.push({ value, under: message?.messageId });
  }
  return nodes;
}

function nodeOf(message: z.infer<typeof Message>, under: TextNode['id']): TextNode {
  return {
    id: message.messageId,
    parent: under ?? message.parentMessageId,
    role: message.isCreatedByUser ? 'user' : 'assistant',
    text: message.content?.length ? threadWordsOf(message.content) : (message.text ?? ''),
    said: readServerMoment(message.createdAt),
    leftOut: message.error ? 'an error in place of a reply' : undefined,
  };
}

/** Nothing marks the displayed path. The app opens on the last root, and then each last child. */
function lastLeaf(nodes: TextNode[]): TextNode['id'] {
  const ids = new Set(nodes.map(({ id }) => id));
  const lastChild = new Map(nodes.map(({ id, parent }) => [parent && ids.has(parent) ? parent : '', id]));
  let leaf = '';
  for (let next = lastChild.get(leaf); next && ids.delete(next); next = lastChild.get(leaf)) leaf = next;
  return leaf;
}
