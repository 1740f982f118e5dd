import { z } from 'zod';
import { roleNamed, treeOf, type TextNode } from '../reading/chat.ts';
import {
  anything,
  fieldAt,
  isObject,
  maybe,
  maybeId,
  maybeList,
  maybeText,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';
import { plainKeysOf } from './plain-messages.ts';

const Message = z.object({
  id: maybeId,
  parentId: maybeId,
  role: maybeText,
  content: anything,
  output: maybeList,
  timestamp: anything,
});

const Chat = z.object({
  id: maybeId,
  title: maybeText,
  timestamp: anything,
  history: maybe(z.object({ currentId: maybeId, messages: z.record(z.string(), z.unknown()) })),
  messages: maybeList,
});

const Item = z.object({ id: maybeId, title: maybeText, created_at: anything, chat: maybe(Chat) });

/** Reasoning and tool calls. A `<details>` with no type is part of the reply. */
const MACHINERY = /<details\s+type="(?:(?!<details\s+type=")[^])*?<\/details>|^\s*<think>[^]*?<\/think>/g;

export const openWebUi: Format = {
  name: 'open-webui',
  recognises: (item) =>
    isObject(fieldAt(item, 'history', 'messages')) ||
    isObject(fieldAt(item, 'chat', 'history', 'messages')) ||
    Array.isArray(fieldAt(item, 'chat', 'messages')),
  async *read(source) {
    for await (const record of source.records()) {
      const { place, value } = record;
      const item = Item.safeParse(value).data;
      const chat = item?.chat ?? Chat.safeParse(value).data;
      if (!item || !chat || !(chat.history ?? chat.messages)) {
        yield skip(place, WHY.unknown);
        continue;
      }
      // Version 0.1 took the flat copy in a bare chat for plain messages.
      const formerKeys = plainKeysOf(record);
      const history = Object.entries(chat.history?.messages ?? {});
      const nodes = (history.length > 0 ? history : (chat.messages ?? []).map((each) => [null, each] as const)).map(
        ([id, message]) => nodeOf(id, message, formerKeys),
      );
      const root = nodes.find((node) => node && !node.parent);
      const said = readServerMoment(item.created_at ?? chat.timestamp);
      const id = item.id ?? chat.id ?? root?.id ?? keyOf(chat.title, said?.at);
      const title = item.title ?? chat.title;
      yield* treeOf(
        'open-webui',
        { id, title, said, place, leaf: chat.history?.currentId, keyedByOpening: formerKeys.size > 0 },
        nodes,
      );
    }
  },
};

function nodeOf(listedAs: string | null, value: unknown, formerKeys: Map<string | null, string>): TextNode | undefined {
  const message = Message.safeParse(value).data;
  if (!message) return undefined;
  const [id, role] = [message.id ?? listedAs, roleNamed(message.role)];
  const output = (message.output ?? []).filter((item) => fieldAt(item, 'type') === 'message');
  const reply = wordsOf(output.map((item) => wordsOf(fieldAt(item, 'content'))));
  const text = role === 'user' ? wordsOf(message.content) : (reply || wordsOf(message.content)).replace(MACHINERY, '');
  const formerKey = id === null ? undefined : formerKeys.get(id);
  return { id, parent: message.parentId, role, text, said: readServerMoment(message.timestamp), formerKey };
}
