import { z } from 'zod';
import {
  UNKNOWN_RECORD,
  anything,
  isObject,
  maybe,
  maybeId,
  maybeText,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, type FoundMessage } from '../reading/found.ts';
import { readServerMoment, type Moment } from '../reading/time.ts';

const Payload = z.object({
  type: maybeText,
  id: maybeId,
  forked_from_id: maybeId,
  cwd: maybeText,
  source: anything,
  role: maybeText,
  message: maybeText,
  content: anything,
  item: maybe(z.object({ type: maybeText, content: anything })),
});
type Payload = z.infer<typeof Payload>;

const Line = z.object({ type: maybeText, timestamp: anything, payload: maybe(Payload) });

interface Turn {
  role: FoundMessage['role'];
  text: string;
  isEvent: boolean;
}

const ENVELOPES = new Set<unknown>(['session_meta', 'event_msg', 'response_item']);
const KNOWN_ITEMS = /^(message|agent_message|reasoning|compaction|ghost_snapshot|\w+_(call|output))$/;
const INJECTED = /^\s*(<environment_context>|<user_instructions>|<turn_aborted>|# AGENTS\.md)/;
const REQUEST_HEADING = '## My request for Codex:';

export const codex: Format = {
  name: 'codex',
  recognises: (line) =>
    isObject(line) && ((ENVELOPES.has(line.type) && isObject(line.payload)) || line.record_type === 'state'),
  async *read(source) {
    const turns: (Turn & { said: Moment | null })[] = [];
    let meta: Payload | undefined;
    for await (const { place, value } of source.records()) {
      const line = Line.safeParse(value).data;
      if (!line) {
        yield skip(place, UNKNOWN_RECORD);
        continue;
      }
      // Early files have no envelope: the first line describes the session, and the others are response items.
      const payload = line.payload ?? Payload.parse(value);
      if (line.type === 'session_meta' || (!line.type && payload.id)) meta ??= payload;
      if (line.type === 'response_item' && !KNOWN_ITEMS.test(payload.type ?? '')) yield skip(place, UNKNOWN_RECORD);
      const turn = line.type === 'event_msg' ? eventTurn(payload) : itemTurn(payload);
      if (turn?.text) turns.push({ ...turn, said: readServerMoment(line.timestamp) });
    }
    // A subagent's "user" is the model.
    if (turns.length === 0 || (isObject(meta?.source) && 'subagent' in meta.source)) {
      yield skip('', 'a transcript with no turns of its own');
      return;
    }
    const session = meta?.id ?? source.stem;
    // A fork replays its parent's turns; seeded with the parent's id, they get the keys that they had there.
    const messages = toMessages(turns, meta?.forked_from_id ?? session);
    yield { kind: 'conversation', key: keyOf('codex', session), title: null, project: meta?.cwd ?? null, messages };
  },
};

/** Each turn is written twice. Events hold what was shown, so for each role they win where there are any. */
function toMessages(turns: (Turn & { said: Moment | null })[], seed: string): FoundMessage[] {
  const rolesWithEvents = new Set(turns.filter((turn) => turn.isEvent).map((turn) => turn.role));
  let key = keyOf('codex', seed);
  return turns
    .filter((turn) => turn.isEvent === rolesWithEvents.has(turn.role))
    .map(({ role, text, said }) => {
      key = keyOf(key, role, text);
      return { key, externalId: null, role, speaker: null, text, said };
    });
}

function eventTurn({ type, message, item }: Payload): Turn | undefined {
  const kind = type === 'item_completed' ? item?.type : type;
  const text = (message ?? wordsOf(item?.content)).trim();
  if (kind === 'user_message' || kind === 'UserMessage') return { role: 'user', text: request(text), isEvent: true };
  if (kind === 'agent_message' || kind === 'AgentMessage') return { role: 'assistant', text, isEvent: true };
  return undefined;
}

function itemTurn({ type, role, content }: Payload): Turn | undefined {
  if (type !== 'message') return undefined;
  const text = wordsOf(content).trim();
  if (role === 'assistant') return { role, text, isEvent: false };
  return role === 'user' && !INJECTED.test(text) ? { role, text: request(text), isEvent: false } : undefined;
}

/** The editor extension puts its open files before the user's words. */
function request(text: string): string {
  const isWrapped = text.startsWith('# Context from my IDE setup') || text.startsWith(REQUEST_HEADING);
  const heading = isWrapped ? text.indexOf(REQUEST_HEADING) : -1;
  return heading < 0 ? text : text.slice(heading + REQUEST_HEADING.length).trim();
}
