import { z } from 'zod';
import { roleNamed, treeOf, type TextNode } from '../reading/chat.ts';
import {
  anything,
  fieldAt,
  isObject,
  maybeId,
  maybeText,
  taggedSpans,
  unwrap,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';

/** Later exports write times and ids as MongoDB does. */
const Time = anything.transform((time) =>
  readServerMoment(fieldAt(time, '$date', '$numberLong') ?? fieldAt(time, '$date') ?? time),
);
const Id = anything.transform((id) => maybeId.parse(fieldAt(id, '$oid') ?? id));

const Response = z.object({
  _id: Id,
  response_id: Id,
  parent_response_id: Id,
  sender: maybeText,
  message: maybeText,
  create_time: Time,
});

const Chat = z.object({
  conversation: z.object({ id: Id, conversation_id: Id, title: maybeText, leaf_response_id: Id, create_time: Time }),
  responses: z.array(z.unknown()),
});

const CITATIONS = taggedSpans('grok:render');
const ARTIFACT_TAGS = /<\/?xaiArtifact\b[^<>]*>|<grok:render\b[^<>]*\/>/g;

export const grok: Format = {
  name: 'grok',
  recognises: (record) =>
    unwrap(record, 'conversations').some(
      (chat) => isObject(chat) && isObject(chat.conversation) && Array.isArray(chat.responses),
    ),
  async *read(source) {
    for await (const { place, value } of source.records()) {
      for (const item of unwrap(value, 'conversations')) {
        const chat = Chat.safeParse(item).data;
        if (!chat) {
          yield skip(place, WHY.unknown);
          continue;
        }
        const { title, leaf_response_id: leaf, create_time: said, ...ids } = chat.conversation;
        const id = ids.id ?? ids.conversation_id ?? keyOf(title, said?.at);
        yield* treeOf('grok', { id, title, said, place, leaf }, chat.responses.map(nodeOf));
      }
    }
  },
};

function nodeOf(item: unknown): TextNode | undefined {
  const response = Response.safeParse(fieldAt(item, 'response') ?? item).data;
  if (!response) return undefined;
  const [role, text] = [roleNamed(response.sender), response.message ?? ''];
  return {
    id: response._id ?? response.response_id,
    parent: response.parent_response_id,
    role,
    text: role === 'user' ? text : text.replace(CITATIONS, '').replace(ARTIFACT_TAGS, ''),
    said: response.create_time,
  };
}
