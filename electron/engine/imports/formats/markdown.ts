import { posix } from 'node:path';
import { fieldAt, isObject, type Format, type Source } from '../reading/format.ts';
import { keyOf, skip, WHY, type Found, type FoundMemory } from '../reading/found.ts';
import { stemOf } from '../reading/neighbours.ts';
import { dateOfNote } from '../reading/note-date.ts';
import {
  NOTE_TOO_LONG,
  isNote,
  linesOf,
  linksIn,
  noteIn,
  notePath,
  propertyOf,
  valuesOf,
  withoutEmbeddedData,
  type Note,
} from '../reading/note.ts';
import { namesOf, vaultOf } from '../reading/vault.ts';

/** basic-memory's "- [habit] Swims daily", which is neither a tick box nor a link. */
const OBSERVATION = /^\s*[-*] \[([^[\]]{2,40})\] (\S.*)$/;
const AUTO_MEMORY = /\/(?:projects\/([^/]+)|(-[^/]+))\/memory\/[^/]+$/;
const INDEX_LINE = /^\s*(#|[-*] \[[^\]]+\]\([^)]+\.md\)|$)/;
/** Front matter that is read for its own purpose, or is a tool's bookkeeping. The rest is part of what the note says. */
const BOOKKEEPING =
  /^(title|name|permalink|type|created|modified|updated|date|metadata|cssclass(es)?|originSessionId)$/;
const CREATED = ['created', 'date', 'createdat', 'datecreated', 'creationdate'];
const MODIFIED = ['modified', 'updated', 'updatedat', 'datemodified'];
const TYPES = new Map<unknown, FoundMemory['type']>([
  ['feedback', 'preference'],
  ['preference', 'preference'],
]);

/** A note from an Obsidian vault, basic-memory, Claude Code's auto memory, a TextBundle or any folder of Markdown. */
export const markdown: Format = {
  name: 'markdown',
  recognises: (record, source) => record === undefined && (isNote(source) || notePath(source.path) !== source.path),
  async *read(source) {
    const note = await noteIn(source);
    const bear = await bearsFacts(source);
    if (!note) yield skip('', NOTE_TOO_LONG);
    else if (Number(bear.trashed) > 0) yield skip('', 'a note that was in the trash');
    else if (source.stem === 'MEMORY' && isIndex(note)) yield skip('', 'an index of other notes');
    else yield* readNote(note, source, bear);
  },
};

/** What Bear says of a note, in the `info.json` of its bundle. */
async function bearsFacts({ path, neighbours }: Source): Promise<Record<string, unknown>> {
  const [info] = notePath(path) === path ? [] : await neighbours.recordsAt(`${posix.dirname(path)}/info.json`);
  const facts = fieldAt(info, 'net.shinyfrog.bear');
  return isObject(facts) ? facts : {};
}

function isIndex({ body }: Note): boolean {
  return body.split('\n').every((line) => INDEX_LINE.test(line));
}

async function* readNote(note: Note, source: Source, bear: Record<string, unknown>): AsyncGenerator<Found> {
  const [title = stemOf(notePath(source.path)).normalize()] = propertyOf(note, 'title', 'name');
  const [body, details] = [withoutEmbeddedData(note.body), withoutEmbeddedData(detailsOf(note))];
  if (!body && !details) {
    yield skip('', WHY.emptyNote);
    return;
  }
  const [, slug, bareSlug] = AUTO_MEMORY.exec(source.path) ?? [];
  const created = [...propertyOf(note, ...CREATED), bear.creationDate];
  const shared = {
    kind: 'memory',
    type: TYPES.get(propertyOf(note, 'type')[0]) ?? 'fact',
    projectId: slug ?? bareSlug,
    said: yield* dateOfNote(source, created, propertyOf(note, ...MODIFIED)),
  } as const;
  const vault = await vaultOf(source.neighbours);
  const linksOf = (words: string): string[] => linksIn(words).map((target) => vault.resolve(target, source.path));
  // A permalink survives a move, but one that came with a template or a copy says nothing.
  const permalink = propertyOf(note, 'permalink').find((each) => !vault.isShared(each));
  const identity = keyOf('note', permalink ?? source.path);
  const text = textOf(title, body, details);
  const former = asFirstRead(note, source);
  yield {
    ...shared,
    key: keyOf('note', shared.projectId, text),
    formerKey: keyOf('note', shared.projectId, former.text),
    identity,
    pathIdentity: permalink && keyOf('note', source.path),
    body: keyOf(body.replace(/^# .*\s+/, '') || details),
    text,
    names: namesOf(source.path, note),
    links: linksOf(`${details}\n${body}`),
  };
  for (const { line, isCode } of linesOf(body)) {
    const [, category, observation] = (isCode ? null : OBSERVATION.exec(line)) ?? [];
    if (!observation) continue;
    yield {
      ...shared,
      key: keyOf('note', title, observation),
      formerKey: keyOf('note', former.title, observation),
      partOf: identity,
      body: keyOf(observation),
      text: `${title}: ${observation}`,
      type: TYPES.get(category) ?? 'fact',
      links: [vault.resolve(posix.basename(notePath(source.path)), source.path), ...linksOf(observation)],
    };
  }
}

function detailsOf({ properties }: Note): string {
  return Object.entries(properties)
    .map(([key, value]) => ({ key, said: valuesOf(value).join(', ') }))
    .filter(({ key, said }) => said && (!BOOKKEEPING.test(key) || said.includes('[[')))
    .map(({ key, said }) => `${key}: ${said}`)
    .join('\n');
}

function textOf(title: string, body: string, details: string): string {
  return [body.startsWith(`# ${title}\n`) ? '' : title, body, details].filter(Boolean).join('\n\n');
}

/** The note as version 0.1 read it, which is what the keys in its stores were made from. */
export function asFirstRead(note: Note, { path }: Source): { title: string; text: string } {
  const properties = note.isMended ? {} : note.properties;
  const { title: given, name } = { ...properties, ...(isObject(properties.metadata) ? properties.metadata : {}) };
  const [title = stemOf(path)] = valuesOf([given, name].flat());
  return { title, text: textOf(title, note.body, detailsOf({ ...note, properties })) };
}
