import { conversationOf, type Entry, keyChain, messageOf, roleNamed } from '../reading/chat.ts';
import { type Contents, fieldAt, type Format, isObject, type Source, taggedSpans, wordsOf } from '../reading/format.ts';
import { type Found, keyOf, skip, WHY } from '../reading/found.ts';
import { passagesIn } from '../reading/lines.ts';
import { type Moment, momentAt, readInOrder, readMoment } from '../reading/time.ts';

interface Spoken {
  place: string;
  role: 'user' | 'assistant';
  text: string;
}
type Turn = Spoken | Entry;

const PROJECT = /\/([^/]+)\/agent-transcripts\//;
const CONTEXT = taggedSpans(
  'timestamp',
  'attached_files',
  'additional_data',
  'user_info',
  'system_reminder',
  'system_notification',
  'image_files',
  'rules',
  'git_status',
  'open_and_recently_viewed_files',
);
/** In a `.txt` transcript such a block runs on through its indented lines. */
const MACHINERY = /^\[(?:Thinking|Tool call|Tool result)\].*(?:\n+[ \t].*)*/gm;
const EXPORTED = /^\s*(?:(?:#\s)?(.*)[\r\n]\s*)?[_*]Exported\son\s(.+?)\sat\s(.+?)\sfrom\sCursor\b/;

export const cursorTranscript: Format = {
  name: 'cursor',
  recognises: (line) =>
    isObject(line) &&
    typeof line.role === 'string' &&
    !('content' in line) &&
    fieldAt(line, 'message', 'content') !== undefined &&
    !('type' in line),
  read: (source) => transcriptOf(source, jsonTurns(source)),
};

export const cursorText: Format = {
  name: 'cursor',
  recognises: (record, { path, head }) =>
    record === undefined &&
    !/\.(md|markdown)$/i.test(path) &&
    /^\s*user:[ \t]*[\r\n]/.test(head) &&
    /<user_query>|^assistant:[ \t]*$/m.test(head),
  read: (source) => transcriptOf(source, textTurns(source)),
};

/** What "Export Chat" writes. */
export const cursorExport: Format = {
  name: 'cursor',
  recognises: (record, { head }) => record === undefined && EXPORTED.test(head.slice(0, 2000)),
  async *read(source) {
    const [, heading, day = '', clock = ''] = EXPORTED.exec(source.head.slice(0, 2000)) ?? [];
    const title = heading?.trim() ?? source.stem;
    const moment = exportedAt(day, clock, source);
    if (moment === 'ambiguous') yield { kind: 'ambiguous-date', place: '', example: day };
    const said = moment === 'ambiguous' || !moment ? momentAt(source.modifiedAt) : moment;
    // An export has no id, and many are called "New Chat", so it goes by how it opens as well.
    const seed = `${title}\n${await firstExchange(source.ahead)}`;
    yield* conversationOf({ key: keyOf('cursor', seed), title, said }, entriesOf(seed, exportedTurns(source)));
  },
};

async function* transcriptOf({ path, stem, modifiedAt }: Source, turns: AsyncIterable<Turn>): AsyncGenerator<Found> {
  const slug = PROJECT.exec(path)?.[1];
  // The same spelling as Claude Code's, but for the first slash.
  const projectId = slug && (/^[a-z]-/i.test(slug) ? slug.replace('-', '--') : `-${slug}`);
  if (path.includes('/subagents/')) yield skip('', WHY.agentsFile);
  else
    yield* conversationOf(
      { key: keyOf('cursor', stem), said: momentAt(modifiedAt), projectId },
      entriesOf(stem, turns),
    );
}

async function* entriesOf(seed: string, turns: AsyncIterable<Turn>): AsyncGenerator<Entry> {
  const nextKey = keyChain('cursor', seed);
  for await (const turn of turns) {
    if (!('place' in turn && 'role' in turn)) {
      yield turn;
      continue;
    }
    const { place, role } = turn;
    const text = role === 'user' ? typedWords(turn.text) : turn.text.replace(/(?<=^|\s)\[REDACTED\]$/gm, '');
    const said = role === 'user' ? stampIn(turn.text) : null;
    yield messageOf(
      place,
      { key: nextKey(role, text), role, text, said },
      role === 'user' ? WHY.injected : WHY.machinery,
    );
  }
}

function typedWords(text: string): string {
  const own = text.replace(/^[^]*?(?=<user_query>|$)/, (preface) => preface.replace(CONTEXT, ''));
  const [start, end] = [own.indexOf('<user_query>'), own.lastIndexOf('</user_query>')];
  return start < 0 || end < start ? own : own.slice(start + '<user_query>'.length, end);
}

function stampIn(text: string): Moment | null {
  const stamp = /<timestamp>([^<>]{1,80})<\/timestamp>/.exec(text)?.[1];
  return readMoment(stamp?.replace(/\s/g, ' ').replace(/\((UTC[^()]*)\)/, '$1'));
}

/** The day is in the locale's order, and the clock ends in a zone such as GMT+2 or PDT. */
function exportedAt(day: string, clock: string, { options }: Source): Moment | 'ambiguous' | null {
  const midnight = readInOrder(day.replace(/\s|\.$/g, ''), options.dateOrder);
  if (midnight === 'ambiguous' || !midnight) return midnight;
  return (
    readMoment(
      `${new Date(midnight.at).toDateString()} ${clock.replace(/\s/g, ' ').replace(/(?<=\d)\.(?=\d)/g, ':')}`,
    ) ?? midnight
  );
}

async function* jsonTurns(source: Source): AsyncGenerator<Turn> {
  for await (const { place, value } of source.records()) {
    const name = fieldAt(value, 'role');
    const role = typeof name === 'string' ? roleNamed(name) : undefined;
    yield role ? { place, role, text: wordsOf(fieldAt(value, 'message', 'content')) } : skip(place, WHY.bookkeeping);
  }
}

async function* textTurns(source: Source): AsyncGenerator<Turn> {
  const open = (line: string): ReturnType<typeof roleNamed> => roleNamed(/^(user|assistant):\s*$/.exec(line)?.[1]);
  for await (const { place, opening: role, lines } of passagesIn(source.text(), open)) {
    const text = lines.join('\n');
    if (role)
      yield { place, role, text: role === 'user' ? text : text.replace(MACHINERY, '').replace(/\n{3,}/g, '\n\n') };
  }
}

async function firstExchange(contents: Contents): Promise<string> {
  const texts: string[] = [];
  for await (const { text } of exportedTurns(contents)) if (texts.push(text.trim()) === 2) break;
  return texts.join('\n');
}

async function* exportedTurns(source: Contents): AsyncGenerator<Spoken> {
  // A reply can hold a rule or a bold line, so only the two together open a turn.
  const open = (line: string, before: string[]): ReturnType<typeof roleNamed> => {
    const speaker = /^\*\*(User|Cursor)\*\*\s*$/.exec(line)?.[1];
    const rule = speaker ? before.findLastIndex((each) => each.trim() !== '') : -1;
    if (before[rule]?.trim() !== '---') return undefined;
    before.length = rule;
    return speaker === 'User' ? 'user' : 'assistant';
  };
  for await (const { place, opening: role, lines } of passagesIn(source.text(), open)) {
    if (role) yield { place, role, text: lines.join('\n') };
  }
}
