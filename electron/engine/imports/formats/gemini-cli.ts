import { posix } from 'node:path';
import { z } from 'zod';
import { conversationOf, messageOf, withdrawn, type Entry } from '../reading/chat.ts';
import { anything, fieldAt, isObject, maybe, maybeId, maybeList, maybeText, type Format } from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';

const Message = z.object({
  id: maybeId,
  type: z.string(),
  timestamp: anything,
  content: anything,
  displayContent: anything,
});
type Message = z.infer<typeof Message>;

const Facts = z.object({
  sessionId: maybeId,
  kind: maybeText,
  summary: maybeText,
  startTime: anything,
  messages: maybeList,
});
const Line = Facts.extend({ $rewindTo: maybeId, $set: maybe(Facts) });

/** A command such as /help, but not a prompt that begins with a path. */
const INJECTED =
  /^(\/[\w:-]+(\s|$)|\?|<(session_context|hook_context|state_snapshot)>|This is the Gemini CLI\. We are setting up)/;
const APPENDED = /--- Content from referenced files ---[^]*|\n<hook_context>[^]*/;
const UUID = /^[\da-f]{8}-[\da-f-]{27}$/i;

export const geminiCli: Format = {
  name: 'gemini-cli',
  recognises: (line) =>
    isObject(line) &&
    !('role' in line) &&
    (('sessionId' in line &&
      ('projectHash' in line || 'startTime' in line) &&
      !line.type &&
      !fieldAt([line.messages].flat()[0], 'role')) ||
      ((line.type === 'gemini' || line.type === 'user') &&
        'id' in line &&
        'content' in line &&
        !('sessionId' in line))),
  async *read(source) {
    const live = new Map<string, { place: string; entry: Entry }>();
    const seen = new Set<string>();
    let facts: Partial<z.infer<typeof Facts>> = {};
    for await (const { place, value } of source.records()) {
      const line = Line.safeParse(value).data;
      if (line?.kind === 'subagent') {
        yield skip('', WHY.agentsFile);
        return;
      }
      const { sessionId, startTime } = line ?? {};
      facts = {
        sessionId: facts.sessionId ?? sessionId,
        startTime: facts.startTime ?? startTime,
        summary: line?.$set?.summary ?? line?.summary ?? facts.summary,
      };
      const isMessage = typeof fieldAt(value, 'type') === 'string';
      if (!isMessage && !line?.messages?.length) yield skip(place, line ? WHY.bookkeeping : WHY.unknown);
      if (line?.$rewindTo) {
        const ids = [...live.keys()];
        for (const id of ids.slice(Math.max(0, ids.indexOf(line.$rewindTo)))) {
          const gone = live.get(id);
          if (gone) yield withdrawn(gone.place, gone.entry);
          live.delete(id);
        }
      }
      for (const item of isMessage ? [value] : (line?.$set?.messages ?? line?.messages ?? [])) {
        const message = Message.safeParse(item).data;
        const id = message?.id ?? keyOf(JSON.stringify(item), seen.size);
        // A later line replaces an earlier one. `$set.messages` is the model's history, from which real turns are cut.
        if (line?.$set ? seen.has(id) : live.has(id)) yield skip(place, WHY.copy);
        if (line?.$set && seen.has(id)) continue;
        seen.add(id);
        const key = keyOf('gemini-cli', UUID.test(id) ? null : (facts.sessionId ?? source.stem), id);
        live.set(id, { place, entry: message ? entryOf(message, key, place) : skip(place, WHY.unknownMessage) });
      }
    }
    const folder = await source.neighbours.headAt(posix.join(source.path, '../../.project_root'));
    const key = keyOf('gemini-cli', facts.sessionId ?? source.stem);
    const chat = { key, title: facts.summary, said: readServerMoment(facts.startTime), project: folder.trim() || null };
    if (live.size > 0)
      yield* conversationOf(
        chat,
        Array.from(live.values(), ({ entry }) => entry),
      );
  },
};

function entryOf({ id, type, timestamp, content, displayContent }: Message, key: string, place: string): Entry {
  if (type !== 'user' && type !== 'gemini') return skip(place, WHY.bookkeeping);
  const own = { key, externalId: id ?? null, said: readServerMoment(timestamp) };
  if (type === 'gemini') return messageOf(place, { ...own, role: 'assistant', text: textOf(content) }, WHY.machinery);
  const text = (textOf(displayContent) || textOf(content)).replace(APPENDED, '').trim();
  return INJECTED.test(text)
    ? skip(place, WHY.injected)
    : messageOf(place, { ...own, role: 'user', text }, WHY.machinery);
}

/** Content is a string, a part or a list of either. */
function textOf(content: unknown): string {
  const texts = [content].flat().map((part) => (isObject(part) ? !part.thought && part.text : part));
  return texts.filter((text) => typeof text === 'string').join('');
}
