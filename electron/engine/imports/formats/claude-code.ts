import { z } from 'zod';
import { conversationOf, messageOf, withdrawn, type Entry } from '../reading/chat.ts';
import { anything, isObject, maybe, maybeFlag, maybeId, maybeText, wordsOf, type Format } from '../reading/format.ts';
import { keyOf, skip, slugOf, WHY, type FoundMessage } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';
import { rewoundLines, type Link } from './claude-code-rewinds.ts';
import { blocksOf, isFromAgent, typedWords, wordsInResults } from './claude-code-words.ts';

const Origin = maybe(z.object({ kind: maybeText, from: maybeText, senderTaskId: maybeText }));

const Line = z.object({
  type: z.string(),
  subtype: maybeText,
  uuid: maybeId,
  parentUuid: maybeId,
  logicalParentUuid: maybeId,
  sessionId: maybeId,
  cwd: maybeText,
  entrypoint: maybeText,
  timestamp: anything,
  isMeta: maybeFlag,
  isSidechain: maybeFlag,
  isCompactSummary: maybeFlag,
  isApiErrorMessage: maybeFlag,
  promptSource: maybeText,
  origin: Origin,
  customTitle: maybeText,
  aiTitle: maybeText,
  summary: maybeText,
  toolUseResult: anything,
  message: maybe(z.object({ id: maybeId, model: maybeText, content: anything })),
  attachment: maybe(z.object({ type: maybeText, commandMode: maybeText, prompt: anything, origin: Origin })),
});
type Line = z.infer<typeof Line>;

const AGENT_ORIGINS = /^(peer|teammate|agent|coordinator|channel|task-notification|auto-continuation)$/;
/** The claude-mem plugin has a second Claude watch each session, and that one's "user" is the plugin. */
const OBSERVER_FOLDER = /claude-mem-observer/;
const OBSERVED = /^\s{0,8}<observed_from_primary_session>/m;

export const claudeCode: Format = {
  name: 'claude-code',
  recognises: (line) =>
    isObject(line) &&
    typeof line.type === 'string' &&
    !('role' in line) &&
    ('sessionId' in line || 'parentUuid' in line || ('uuid' in line && isObject(line.message))),
  async *read(source) {
    const read: { place: string; id: Line['uuid']; entry: Entry }[] = [];
    const links = new Map<string, Link>();
    const toolNames = new Map<string, string>();
    const titles: Partial<Record<'custom' | 'generated' | 'summary', string | null>> = {};
    let session = source.stem;
    let project: string | null = null;
    for await (const { place, value } of source.records()) {
      const line = Line.safeParse(value).data;
      if (!line || links.has(line.uuid ?? '')) {
        yield skip(place, line ? WHY.copy : WHY.unknown);
        continue;
      }
      project ??= line.cwd ?? null;
      if (OBSERVER_FOLDER.test(slugOf(project ?? source.path)) || isObserving(line)) {
        yield skip('', WHY.agentsFile);
        return;
      }
      titles.custom = line.customTitle ?? titles.custom;
      titles.generated = line.aiTitle ?? titles.generated;
      if (line.type === 'summary') titles.summary ??= line.summary;
      for (const { id, name } of blocksOf(line.message?.content, 'tool_use')) toolNames.set(String(id), String(name));

      const entry = entryOf(line, place, toolNames);
      // A resumed session opens with copies of the old one's lines, so the last id is its own.
      if (!('kind' in entry)) session = line.sessionId ?? session;
      if (line.uuid) links.set(line.uuid, linkOf(line.uuid, line, entry));
      read.push({ place, id: line.uuid, entry });
    }
    if (project) yield { kind: 'project', id: slugOf(project), name: project };
    const rewound = rewoundLines([...links.values()]);
    const turns = new Map<string, FoundMessage>();
    const entries = read.map(({ place, id, entry }) =>
      rewound.has(id ?? '') ? withdrawn(place, entry) : joined(entry, turns, place),
    );
    const title = titles.custom ?? titles.generated ?? titles.summary;
    yield* conversationOf({ key: keyOf('claude-code', session), title, project }, entries);
  },
};

function isObserving({ type, entrypoint, parentUuid, message }: Line): boolean {
  const isProgram = entrypoint ? entrypoint.startsWith('sdk') : parentUuid === null;
  return type === 'user' && isProgram && OBSERVED.test(wordsOf(message?.content));
}

/** One reply spans several lines, which share the message's id. */
function joined(entry: Entry, turns: Map<string, FoundMessage>, place: string): Entry {
  if ('kind' in entry) return entry;
  const earlier = turns.get(entry.key);
  if (earlier) earlier.text += `\n\n${entry.text}`;
  else turns.set(entry.key, entry);
  return earlier ? skip(place, 'a further line of a reply, which was joined to its first') : entry;
}

function entryOf(line: Line, place: string, toolNames: Map<string, string>): Entry {
  const { type, message, attachment } = line;
  const isQueued = attachment?.type === 'queued_command' && attachment.commandMode === 'prompt';
  if (type !== 'user' && type !== 'assistant' && !isQueued) return skip(place, WHY.bookkeeping);
  const sender = attachment?.origin ?? line.origin;
  if (line.isSidechain || (sender?.from ?? sender?.senderTaskId) || AGENT_ORIGINS.test(sender?.kind ?? ''))
    return skip(place, WHY.otherAgent);
  const isInjected = [line.isMeta, line.isCompactSummary, line.isApiErrorMessage].includes(true);
  if (isInjected || line.promptSource === 'system' || message?.model === '<synthetic>')
    return skip(place, WHY.injected);

  const role = type === 'assistant' ? 'assistant' : 'user';
  const content = isQueued ? attachment.prompt : message?.content;
  const parts =
    role === 'assistant'
      ? [wordsOf(content)]
      : [...wordsInResults(content, line.toolUseResult, toolNames), typedWords(content)];
  const text = parts.join('\n').trim();
  const externalId = (role === 'assistant' ? message?.id : undefined) ?? line.uuid ?? null;
  const said = readServerMoment(line.timestamp);
  const key = keyOf('claude-code', role, externalId ?? keyOf(line.sessionId, said?.at, text));
  return messageOf(place, { key, externalId, role, text, said }, text ? undefined : whyBlank(role, content));
}

function whyBlank(role: string, content: unknown): string {
  if (role === 'assistant' || blocksOf(content, 'tool_result').length > 0) return WHY.machinery;
  if (isFromAgent(content)) return WHY.otherAgent;
  return wordsOf(content).trim() ? WHY.injected : WHY.noText;
}

function linkOf(id: string, line: Line, entry: Entry): Link {
  const link = { id, parent: line.logicalParentUuid ?? line.parentUuid, session: line.sessionId };
  if (line.isSidechain) return { ...link, parent: undefined, is: 'aside' };
  const isResult = blocksOf(line.message?.content, 'tool_result').length > 0;
  if (line.type === 'assistant' || isResult || line.isCompactSummary || line.subtype === 'compact_boundary')
    return { ...link, is: 'step' };
  return { ...link, is: line.type === 'user' && !('kind' in entry) ? 'prompt' : 'aside' };
}
