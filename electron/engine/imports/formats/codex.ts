import { z } from 'zod';
import { parseJson } from '#shared/json.ts';
import { conversationOf, keyChain, messageOf, withdrawn, type Entry } from '../reading/chat.ts';
import {
  anything,
  fieldAt,
  isObject,
  maybe,
  maybeId,
  maybeText,
  taggedSpans,
  wordsOf,
  type Format,
} from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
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
  num_turns: maybe(z.coerce.number()),
  thread_name: maybeText,
  name: maybeText,
  call_id: maybeId,
  output: anything,
});
type Payload = z.infer<typeof Payload>;

const Line = z.object({ type: maybeText, timestamp: anything, payload: maybe(Payload) });

interface Turn {
  role: 'user' | 'assistant';
  text: string;
  isEvent: boolean;
}

type Step = { place: string; said: Moment | null } & ({ turn: Turn } | { entry: Entry } | { rollBack: number });

const ENVELOPES = new Set<unknown>(['session_meta', 'event_msg', 'response_item']);
const KNOWN_ITEMS = /^(message|agent_message|reasoning|compaction|ghost_snapshot|\w+_(call|output))$/;
const INJECTED = /^\s*(<environment_context>|<user_instructions>|<turn_aborted>|# AGENTS\.md)/;
const WRAPPERS = taggedSpans(
  'subagent_notification',
  'skill',
  'user_shell_command',
  'user_action',
  'environment_context',
  'hook_prompt',
  'recommended_plugins',
  'in-app-browser-context',
  'image(?= name=)',
  'reverie-memory',
);
/** The editor extension and the app put open files, uploads and the like before the user's words. */
const PREFACE =
  /^(# (Context from my IDE|Files (mentioned|pasted)|(Selected|Review|Diff|Browser|Response) \w+:|In app browser)|## My request)/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;

export const codex: Format = {
  name: 'codex',
  recognises: (line) =>
    isObject(line) && ((ENVELOPES.has(line.type) && isObject(line.payload)) || line.record_type === 'state'),
  async *read(source) {
    const steps: Step[] = [];
    const questions = new Set<unknown>();
    let meta: Payload | undefined;
    let title: string | null | undefined;
    for await (const { place, value } of source.records()) {
      const line = Line.safeParse(value).data;
      // Early files have no envelope: the first line describes the session, and the others are response items.
      const payload = line?.payload ?? Payload.parse(line ? value : {});
      if (line?.type === 'session_meta' || (!line?.type && payload.id)) meta ??= payload;
      // A subagent's "user" is the model.
      if (fieldAt(meta?.source, 'subagent') !== undefined) {
        yield skip('', WHY.agentsFile);
        return;
      }
      title = payload.thread_name ?? title;
      if (payload.name === 'request_user_input') questions.add(payload.call_id);
      const at = { place, said: readServerMoment(line?.timestamp) };
      const turn = line?.type === 'event_msg' ? eventTurn(payload) : itemTurn(payload);
      if (turn) steps.push({ ...at, turn });
      else if (payload.type === 'thread_rolled_back') steps.push({ ...at, rollBack: payload.num_turns ?? 1 });
      else if (payload.output && questions.has(payload.call_id)) steps.push({ ...at, entry: answerIn(payload, at) });
      else steps.push({ ...at, entry: skip(place, line ? whyNoTurn(line.type, payload) : WHY.unknown) });
    }
    const session = meta?.id ?? source.stem;
    // A fork replays its parent's turns; seeded with the parent's id, they get the keys that they had there.
    const entries = played(steps, meta?.forked_from_id ?? session);
    yield* conversationOf({ key: keyOf('codex', session), title, project: meta?.cwd }, entries);
  },
};

/** Each turn is written twice. Events hold what was shown, so for each role they win where there are any. */
function played(steps: Step[], seed: string): Entry[] {
  const rolesWithEvents = new Set(
    steps.map((step) => 'turn' in step && step.turn.isEvent && step.turn.text && step.turn.role),
  );
  const nextKey = keyChain('codex', seed);
  const read: { place: string; entry: Entry }[] = [];
  const turnStarts: number[] = [];
  for (const step of steps) {
    const { place, said } = step;
    if ('entry' in step) read.push(step);
    else if ('rollBack' in step) {
      const [start = read.length] = step.rollBack > 0 ? turnStarts.splice(-step.rollBack) : [];
      for (const each of read.slice(start)) each.entry = withdrawn(each.place, each.entry);
      read.push({ place, entry: skip(place, WHY.bookkeeping) });
    } else if (step.turn.isEvent !== rolesWithEvents.has(step.turn.role))
      read.push({ place, entry: skip(place, WHY.copy) });
    else {
      const { role, text } = step.turn;
      const words = role === 'user' ? typedWords(text) : text;
      const isInjected = text !== '' && words === '' && !PREFACE.test(text);
      if (role === 'user' && !isInjected) turnStarts.push(read.length);
      // A turn that is left out still moves the chain on, so that those after it keep their keys.
      const key = nextKey(role, role === 'user' ? keyedText(text) : text);
      read.push({
        place,
        entry: messageOf(place, { key, role, text: words, said }, isInjected ? WHY.injected : undefined),
      });
    }
  }
  return read.map(({ entry }) => entry);
}

function eventTurn({ type, message, item }: Payload): Turn | undefined {
  const kind = type === 'item_completed' ? item?.type : type;
  const text = (message ?? wordsOf(item?.content)).trim();
  if (kind === 'user_message' || kind === 'UserMessage') return { role: 'user', text, isEvent: true };
  if (kind === 'agent_message' || kind === 'AgentMessage') return { role: 'assistant', text, isEvent: true };
  return undefined;
}

function itemTurn({ type, role, content }: Payload): Turn | undefined {
  if (type !== 'message') return undefined;
  const text = wordsOf(content).trim();
  return role === 'assistant' || (role === 'user' && !INJECTED.test(text)) ? { role, text, isEvent: false } : undefined;
}

/** What the user answered to the model's questions comes back as the result of the tool that asked. */
function answerIn({ call_id: call, output }: Payload, { place, said }: Pick<Step, 'place' | 'said'>): Entry {
  const answers = fieldAt(parseJson(wordsOf(output)), 'answers');
  const given = Object.values(isObject(answers) ? answers : {}).flatMap((each) => fieldAt(each, 'answers'));
  const text = wordsOf(given).replace(/^user_note: /gm, '');
  return messageOf(place, { key: keyOf('codex', 'answer', call, text), role: 'user', text, said }, WHY.machinery);
}

function whyNoTurn(envelope: string | null | undefined, { type }: Payload): string {
  if (type === 'message') return WHY.injected;
  if (KNOWN_ITEMS.test(type ?? '')) return type === 'agent_message' ? WHY.otherAgent : WHY.machinery;
  return envelope === 'response_item' ? WHY.unknown : WHY.bookkeeping;
}

function typedWords(whole: string): string {
  const text = whole.replace(WRAPPERS, '').trim();
  const heading = PREFACE.test(text) ? REQUEST_HEADING.exec(text) : null;
  if (heading) return text.slice(heading.index + heading[0].length);
  return text.startsWith('# Files mentioned by the user:') ? '' : text;
}

/** The text that keys have always been made from. It must not follow `typedWords`, or stored turns come in again. */
function keyedText(text: string): string {
  const heading = '## My request for Codex:';
  const at = text.startsWith('# Context from my IDE setup') || text.startsWith(heading) ? text.indexOf(heading) : -1;
  return at < 0 ? text : text.slice(at + heading.length);
}
