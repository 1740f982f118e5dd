import { isObject, type Format, type Source } from '../reading/format.ts';
import { keyOf, skip, type Found, type FoundMemory } from '../reading/found.ts';
import { NOTE_TOO_LONG, isNote, linesOf, linksIn, noteIn, noteName, type Note } from '../reading/note.ts';
import { readMoment } from '../reading/time.ts';

/** basic-memory's "- [habit] Swims daily", which is neither a tick box nor a link. */
const OBSERVATION = /^\s*[-*] \[([^[\]]{2,40})\] (\S.*)$/;
const AUTO_MEMORY = /\/(?:projects\/([^/]+)|(-[^/]+))\/memory\/[^/]+$/;
const INDEX_LINE = /^\s*(#|[-*] \[[^\]]+\]\([^)]+\.md\)|$)/;
/** Front matter that is read for its own purpose, or is a tool's bookkeeping. The rest is part of what the note says. */
const BOOKKEEPING =
  /^(title|name|permalink|type|created|modified|updated|date|metadata|cssclass(es)?|originSessionId)$/;
const TYPES = new Map<unknown, FoundMemory['type']>([
  ['feedback', 'preference'],
  ['preference', 'preference'],
]);
const FOLDERS_IN_A_LINK = 4;

/** A note from an Obsidian vault, basic-memory, Claude Code's auto memory or any folder of Markdown. */
export const markdown: Format = {
  name: 'markdown',
  recognises: (record, source) => record === undefined && isNote(source),
  async *read(source) {
    const note = await noteIn(source);
    if (!note) yield skip('', NOTE_TOO_LONG);
    else if (source.stem === 'MEMORY' && isIndex(note)) yield skip('', 'an index of other notes');
    else yield* readNote(note, source);
  },
};

function isIndex({ body }: Note): boolean {
  return body.split('\n').every((line) => INDEX_LINE.test(line));
}

function* readNote(note: Note, source: Source): Generator<Found> {
  const properties = { ...note.properties, ...(isObject(note.properties.metadata) ? note.properties.metadata : {}) };
  const first = (...keys: string[]): string | undefined => keys.flatMap((key) => valuesOf(properties[key]))[0];
  const title = first('title', 'name') ?? source.stem;
  const details = Object.entries(note.properties)
    .filter(
      ([key, value]) => valuesOf(value).length > 0 && (!BOOKKEEPING.test(key) || valuesOf(value).join().includes('[[')),
    )
    .map(([key, value]) => `${key}: ${valuesOf(value).join(', ')}`)
    .join('\n');
  if (!note.body && !details) {
    yield skip('', 'an empty note');
    return;
  }
  const [, slug, bareSlug] = AUTO_MEMORY.exec(source.path) ?? [];
  const shared = {
    kind: 'memory',
    type: TYPES.get(properties.type) ?? 'fact',
    projectId: slug ?? bareSlug,
    said: readMoment(first('created', 'date', 'modified')) ?? { at: source.modifiedAt, utcOffsetMinutes: null },
  } as const;
  const heading = note.body.startsWith(`# ${title}\n`) ? '' : title;
  const text = [heading, note.body, details].filter(Boolean).join('\n\n');
  const permalink = first('permalink');
  const aliases = valuesOf(properties.aliases).flatMap((alias) => alias.split(','));
  yield {
    ...shared,
    key: keyOf('note', shared.projectId, text),
    identity: keyOf('note', permalink ?? source.path),
    text,
    names: [...pathEndings(source.path), title, ...aliases, ...(permalink ? [permalink] : [])].map(noteName),
    links: linksIn(`${details}\n${note.body}`),
  };
  for (const { line, isCode } of linesOf(note.body)) {
    const [, category, observation] = (isCode ? null : OBSERVATION.exec(line)) ?? [];
    if (!observation) continue;
    const type = TYPES.get(category) ?? 'fact';
    const links = [noteName(title), ...linksIn(observation)];
    yield { ...shared, key: keyOf('note', title, observation), text: `${title}: ${observation}`, type, links };
  }
}

function valuesOf(property: unknown): string[] {
  return [property].flat().flatMap((value) => (typeof value === 'string' && value.trim() ? [value.trim()] : []));
}

/** "Kyoto.md", "Places/Kyoto.md" and so on: a link gives as much of the path as it needs. */
function pathEndings(path: string): string[] {
  const segments = path.split('/');
  return Array.from({ length: FOLDERS_IN_A_LINK }, (_, folders) => segments.slice(-1 - folders).join('/'));
}
