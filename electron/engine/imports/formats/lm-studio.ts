import { z } from 'zod';
import { conversationOf, messageOf, roleNamed, withdrawn, type Entry } from '../reading/chat.ts';
import { anything, fieldAt, maybe, maybeId, maybeText, unwrap, wordsOf, type Format } from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { readServerMoment, type Moment } from '../reading/time.ts';

const Step = z.object({
  type: maybeText,
  stepIdentifier: maybeText,
  content: anything,
  style: maybe(z.object({ type: maybeText })),
});
const Version = z.object({ role: maybeText, content: anything, steps: maybe(z.array(maybe(Step))) });
type Version = z.infer<typeof Version> | null | undefined;

const Message = z.object({ versions: z.array(maybe(Version)).min(1), currentlySelected: maybe(z.coerce.number()) });
const Chat = z.object({ name: maybeText, createdAt: maybeId, messages: z.array(maybe(Message)) });

const THINKING = /^\s*<think>[^]*?(<\/think>|$)/;

export const lmStudio: Format = {
  name: 'lm-studio',
  recognises: (chat) =>
    unwrap(chat, 'messages').some(
      (message) => Array.isArray(fieldAt(message, 'versions')) && !fieldAt(message, 'role'),
    ),
  async *read(source) {
    for await (const { place, value } of source.records()) {
      const chat = Chat.safeParse(value).data;
      if (!chat) {
        yield skip(place, WHY.unknown);
        continue;
      }
      const key = keyOf('lm-studio', chat.createdAt ?? source.stem);
      const said = readServerMoment(chat.createdAt ?? source.stem.split('.')[0]) ?? readServerMoment(source.modifiedAt);
      yield* conversationOf({ key, title: chat.name, said, place }, entriesOf(chat.messages, key, place));
    }
  },
};

function* entriesOf(messages: z.infer<typeof Chat>['messages'], chatKey: string, place: string): Generator<Entry> {
  const selected = messages.map(
    (message) => message?.versions[message.currentlySelected ?? -1] ?? message?.versions.at(-1),
  );
  // Keyed by its own words and not by those before it, since choosing another version leaves the later turns in place.
  const repeats = new Map<string, number>();
  for (const [index, message] of messages.entries()) {
    if (!message) yield skip(place, WHY.unknownMessage);
    // A prompt has no time, so it borrows its reply's.
    const said = timeOf(selected[index]) ?? timeOf(selected[index + 1]);
    const shown = selected[index];
    for (const version of message?.versions ?? []) {
      const role = roleNamed(version?.role);
      const text = textOf(version);
      const words = keyOf(chatKey, role, text);
      if (!role) yield skip(place, version?.role === 'tool' ? WHY.machinery : WHY.unknownMessage);
      else if (version !== shown && text === textOf(shown)) yield skip(place, WHY.copy);
      else {
        const entry = messageOf(place, { key: keyOf(words, repeats.get(words) ?? 0), role, text, said });
        if (version === shown) repeats.set(words, (repeats.get(words) ?? 0) + 1);
        yield version === shown ? entry : withdrawn(place, entry);
      }
    }
  }
}

function textOf(version: Version): string {
  const steps = version?.steps?.filter((step) => step?.type === 'contentBlock' && step.style?.type !== 'thinking');
  const text = wordsOf(steps ? steps.map((step) => wordsOf(step?.content)) : version?.content);
  return (version?.role === 'user' ? text : text.replace(THINKING, '')).trim();
}

function timeOf(version: Version): Moment | null {
  return readServerMoment(version?.steps?.[0]?.stepIdentifier?.split('-')[0]);
}
