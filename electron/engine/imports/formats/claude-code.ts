import { z } from 'zod';
import {
  UNKNOWN_RECORD,
  anything,
  isObject,
  maybe,
  maybeId,
  maybeText,
  taggedSpans,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, type FoundMessage } from '../reading/found.ts';
import { readServerMoment } from '../reading/time.ts';

const flag = maybe(z.boolean());
const Origin = maybe(z.object({ from: maybeText, senderTaskId: maybeText }));

const Line = z.object({
  type: z.string(),
  uuid: maybeId,
  sessionId: maybeId,
  cwd: maybeText,
  timestamp: anything,
  isMeta: flag,
  isSidechain: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  promptSource: maybeText,
  origin: Origin,
  customTitle: maybeText,
  aiTitle: maybeText,
  summary: maybeText,
  message: maybe(z.object({ id: maybeId, model: maybeText, content: anything })),
  attachment: maybe(z.object({ type: maybeText, commandMode: maybeText, prompt: anything, origin: Origin })),
});
type Line = z.infer<typeof Line>;

const WRAPPERS = taggedSpans(
  'system-reminder',
  'reverie-memory',
  'command-(?:name|message)',
  'local-command-(?:stdout|stderr|caveat)',
  'task-notification',
  'ide_(?:opened_file|selection)',
  'bash-(?:input|stdout|stderr)',
);
const NOTICE = /^(\[Request interrupted|Stop hook feedback:)/;

export const claudeCode: Format = {
  name: 'claude-code',
  recognises: (line) =>
    isObject(line) &&
    typeof line.type === 'string' &&
    !('role' in line) &&
    ('sessionId' in line || 'parentUuid' in line || ('uuid' in line && isObject(line.message))),
  async *read(source) {
    const turns = new Map<string, FoundMessage>();
    const seen = new Set<string>();
    const titles: Partial<Record<'custom' | 'generated' | 'summary', string | null>> = {};
    let session = source.stem;
    let project: string | null = null;
    for await (const { place, value } of source.records()) {
      const line = Line.safeParse(value).data;
      if (!line) yield skip(place, UNKNOWN_RECORD);
      if (!line || (line.uuid && seen.has(line.uuid))) continue;
      if (line.uuid) seen.add(line.uuid);
      project ??= line.cwd ?? null;
      titles.custom = line.customTitle ?? titles.custom;
      titles.generated = line.aiTitle ?? titles.generated;
      if (line.type === 'summary') titles.summary ??= line.summary;

      const turn = turnIn(line);
      if (!turn) continue;
      // A resumed session opens with copies of the old one's lines, so the last id is its own.
      session = line.sessionId ?? session;
      const earlier = turns.get(turn.key);
      if (earlier) earlier.text += `\n\n${turn.text}`;
      else turns.set(turn.key, turn);
    }
    if (project) yield { kind: 'project', id: project.replace(/[^a-z\d]/gi, '-'), name: project };
    const title = titles.custom ?? titles.generated ?? titles.summary ?? null;
    if (turns.size === 0) yield skip('', 'a transcript with no turns of its own');
    else
      yield { kind: 'conversation', key: keyOf('claude-code', session), title, project, messages: [...turns.values()] };
  },
};

function turnIn(line: Line): FoundMessage | undefined {
  const isInjected = [line.isMeta, line.isSidechain, line.isCompactSummary, line.isApiErrorMessage].includes(true);
  if (isInjected || line.promptSource === 'system' || line.message?.model === '<synthetic>') return undefined;
  const role = line.type === 'assistant' ? 'assistant' : 'user';
  const text = role === 'assistant' ? wordsOf(line.message?.content).trim() : typedWords(promptIn(line));
  if (!text) return undefined;
  // One reply spans several lines, which share the message's id.
  const externalId = (role === 'assistant' ? line.message?.id : undefined) ?? line.uuid ?? null;
  const said = readServerMoment(line.timestamp);
  const key = keyOf('claude-code', role, externalId ?? keyOf(line.sessionId, said?.at, text));
  return { key, externalId, role, speaker: null, text, said };
}

function promptIn({ type, message, attachment, origin }: Line): unknown {
  const sender = attachment?.origin ?? origin;
  if (sender?.from ?? sender?.senderTaskId) return undefined;
  if (type === 'user') return message?.content;
  return attachment?.type === 'queued_command' && attachment.commandMode === 'prompt' ? attachment.prompt : undefined;
}

function typedWords(content: unknown): string {
  const text = wordsOf(content)
    .replace(WRAPPERS, '')
    .replace(/<\/?command-args>/g, '')
    .trim();
  return NOTICE.test(text) ? '' : text;
}
