import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { parseDocument } from 'yaml';
import { isObject, type Source } from './format.ts';

export interface Note {
  /** The front matter, every value as text, so that YAML turns no date or "no" into something else. */
  properties: Record<string, unknown>;
  /** The front matter was not valid YAML, and was read a property at a time. */
  isMended?: boolean;
  body: string;
}

/** More than a note can be, since most of a file may be pictures that are written into it. */
const MAX_FILE_CHARACTERS = 32 * 1024 ** 2;
export const NOTE_TOO_LONG = 'a note of more than 32 MiB';
/** More than this, and it is not text whatever it is called. */
const STRAY_NULS = 8;
const MAX_FRONT_MATTER = 32 * 1024;

const FRONT_MATTER = /^\s*---[ \t]*\r?\n([^]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
const FENCE = /^\s*(```|~~~)/;
const HEADING = /^(?:#{1,6} (.+)|\*\*([^*]+)\*\*:?)$/;
const DATA_FENCE = /^```(?:compressed-json|base64|handdrawn-ink|tldraw)\n[^`]*```/gm;
const DATA_URI =
  /data:[\w.+-]+\/[\w.+-]+(?:;[\w=.-]+){0,3}(?:;base64,[\w+/=%-]+(?:\n[\w+/=\n]+(?=[)"']))?|,[^\s)"]{80}[^\s)"]*)/g;
/** One long run, or lines of it. A key between -----BEGIN and -----END lines is left for the masking to count. */
const BASE64 =
  /(?<![\w+/.%=-])[A-Za-z\d+/]{400}[A-Za-z\d+/]*={0,2}|(?<!-----\n|[A-Za-z\d+/]\n)^(?:[A-Za-z\d+/]{60,120}\n){4}[A-Za-z\d+/\n]*[A-Za-z\d+/]{60}={0,2}$(?:\n[A-Za-z\d+/]*={1,2}$)?/gm;
const WIKI_LINK = /\[\[([^[\]\n]+)\]\]/g;

export function isNote({ path, head }: Source): boolean {
  if (isBinary(head)) return false;
  if (/\.(md|markdown)(\.(zst|gz))?$/i.test(path)) return true;
  const { properties, isMended } = parseNote(head);
  return !isMended && Object.keys(properties).length > 0;
}

export function isBinary(head: string): boolean {
  return head.split('\0', STRAY_NULS + 1).length > STRAY_NULS;
}

/** The whole of a file's text, or null if it is past the limit. */
export async function wholeText(source: Source): Promise<string | null> {
  let text = '';
  for await (const chunk of source.text()) if ((text += chunk).length > MAX_FILE_CHARACTERS) return null;
  return text.replace(/\r\n?/g, '\n');
}

export async function noteIn(source: Source): Promise<Note | null> {
  const text = await wholeText(source);
  return text === null ? null : parseNote(text);
}

export function parseNote(raw: string): Note {
  const text = raw.replace(/\r\n?/g, '\n');
  const [matter, yaml = ''] = FRONT_MATTER.exec(text.slice(0, MAX_FRONT_MATTER)) ?? [];
  if (matter === undefined) return { properties: {}, body: text.trim() };
  const properties = parseYaml(yaml);
  const body = text.slice(matter.length).trim();
  if (properties === undefined) return { properties: mended(yaml), isMended: true, body };
  // Prose between two rules is not front matter.
  return isObject(properties) ? { properties, body } : { properties: {}, body: text.trim() };
}

function parseYaml(yaml: string): unknown {
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' });
  // Aliases are how YAML explodes, and notes have no use for them.
  return document.errors.length === 0 && !/(^|[\s[{,])\*\S/.test(yaml) ? document.toJS() : undefined;
}

/** One bad property, such as `title: Kiln: first firing`, spoils only itself, and is then taken as it is written. */
function mended(yaml: string): Record<string, unknown> {
  const entries = yaml
    .replace(/^\t+/gm, '  ')
    .split(/\n(?=[^\s#-])/)
    .flatMap((property): [string, unknown][] => {
      const parsed = parseYaml(property);
      if (isObject(parsed)) return Object.entries(parsed);
      const [, key = 'note', value = property] = /^([^:\n]+):([^]*)$/.exec(property) ?? [];
      return [[key.trim(), value.trim().replace(/\s*\n\s*/g, ' ')]];
    });
  return Object.fromEntries(entries);
}

/** The texts of the first of `keys` that has any, whatever its letter case. */
export function propertyOf({ properties }: Note, ...keys: string[]): string[] {
  const all = Object.entries({ ...properties, ...(isObject(properties.metadata) ? properties.metadata : {}) });
  const under = (key: string): string[] =>
    all.flatMap(([name, value]) => (name.toLowerCase().replace(/[\s_-]/g, '') === key ? valuesOf(value) : []));
  return keys.map(under).find((values) => values.length > 0) ?? [];
}

export function valuesOf(property: unknown): string[] {
  return [property].flat().flatMap((value) => (typeof value === 'string' && value.trim() ? [value.trim()] : []));
}

/** Leaves out pictures and drawings that are written into the text. */
export function withoutEmbeddedData(text: string): string {
  const isDrawing = /^#+ (Excalidraw Data|Text Elements)$/m.test(text) && /^#+ Drawing$/m.test(text);
  const words = (isDrawing ? wordsOfDrawing(text) : text)
    .replace(DATA_FENCE, '')
    .replace(DATA_URI, 'data:')
    .replace(/!\[([^[\]\n]*)\]\(<?data:[^()\n]*\)/g, (_image, caption: string) =>
      caption ? `[image: ${caption}]` : '[image]',
    )
    .replace(/^\[[^[\]\n]+\]: *<?data:>?$|<img [^<>]*data:[^<>]*>/gm, '')
    .replace(BASE64, (run) => (/[a-z]/.test(run) && /[A-Z]/.test(run) && /\d/.test(run) ? '' : run));
  return words === text ? text : words.replace(/\n{3,}/g, '\n\n').trim();
}

function wordsOfDrawing(text: string): string {
  return text
    .replace(/^#+ Drawing\n+```[^]*?(?:\n```|$(?![^]))/m, '')
    .replace(/^(%%|#+ (Excalidraw Data|Text Elements)|==⚠.*)$| \^[\w-]{8}$/gm, '');
}

/** Each line, and whether it is code. */
export function* linesOf(body: string): Generator<{ line: string; isCode: boolean }> {
  let fence: string | undefined;
  for (const line of body.split('\n')) {
    const marker = FENCE.exec(line)?.[1];
    yield { line, isCode: (fence ?? marker) !== undefined };
    if (marker && (fence ?? marker) === marker) fence = fence ? undefined : marker;
  }
}

/** The text under each heading, with that heading. `id` survives an edit of the text. */
export function sectionsOf(body: string): { id: string; text: string }[] {
  let current = { heading: '', lines: Array.of<string>() };
  const sections = [current];
  for (const { line, isCode } of linesOf(body)) {
    const match = isCode ? null : HEADING.exec(line.trim());
    if (match) sections.push((current = { heading: (match[1] ?? match[2] ?? '').trim(), lines: [] }));
    else current.lines.push(line);
  }
  const uses = new Map<string, number>();
  return sections.flatMap(({ heading, lines }) => {
    const content = lines.join('\n').trim();
    uses.set(heading, (uses.get(heading) ?? 0) + 1);
    return content ? [{ id: `${heading}#${uses.get(heading)}`, text: `${heading}\n\n${content}`.trim() }] : [];
  });
}

/** What the `[[wiki links]]` and `[Markdown links](to.md)` outside code lead to, as written. */
export function linksIn(text: string): string[] {
  return [...linesOf(text)].flatMap(({ line, isCode }) => {
    const prose = isCode ? '' : line.replace(/`[^`]*`/g, '');
    const wiki = Array.from(prose.matchAll(WIKI_LINK), ([, inside = '']) => inside.split(/\\?\||#/)[0] ?? '');
    const relative = Array.from(prose.matchAll(/\]\(<?([^():#\n]+\.(?:md|markdown))[)#> ]/gi), ([, to = '']) =>
      unescape(to),
    );
    return [...wiki, ...relative].map((target) => target.trim()).filter(Boolean);
  });
}

/** A note in a TextBundle is always `text.md`, so it goes by the bundle's path. */
export function notePath(path: string): string {
  return /\.(textbundle|textpack)\/text\.\w+$/i.test(path) ? posix.dirname(path).replace(/\.\w+$/, '.md') : path;
}

export function noteName(target: string): string {
  const name = target
    .trim()
    .replace(/^(\.{0,2}\/)+/, '')
    .replace(/\.(md|markdown)$/i, '');
  return `note:${name.normalize().toLowerCase()}`;
}
