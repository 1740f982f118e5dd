import { parseDocument } from 'yaml';
import { isObject, type Source } from './format.ts';

export interface Note {
  /** The front matter, every value as text, so that YAML turns no date or "no" into something else. */
  properties: Record<string, unknown>;
  body: string;
}

const MAX_NOTE_CHARACTERS = 4 * 1024 ** 2;
export const NOTE_TOO_LONG = 'a note of more than 4 MiB';
/** More than this, and it is not text whatever it is called. */
const STRAY_NULS = 8;
const MAX_FRONT_MATTER = 32 * 1024;

const FRONT_MATTER = /^\s*---[ \t]*\r?\n([^]*?)\r?\n---[ \t]*(?:\r?\n|$)/;
const FENCE = /^\s*(```|~~~)/;
const HEADING = /^(?:#{1,6} (.+)|\*\*([^*]+)\*\*:?)$/;
const WIKI_LINK = /\[\[([^[\]\n]+)\]\]/g;

export function isNote({ path, head }: Source): boolean {
  if (head.split('\0').length > STRAY_NULS) return false;
  if (/\.(md|markdown)(\.(zst|gz))?$/i.test(path)) return true;
  return Object.keys(parseNote(head).properties).length > 0;
}

/** The whole of a note, or null if it is past the limit. */
export async function noteIn(source: Source): Promise<Note | null> {
  let text = '';
  for await (const chunk of source.text()) if ((text += chunk).length > MAX_NOTE_CHARACTERS) return null;
  return parseNote(text);
}

export function parseNote(raw: string): Note {
  const text = raw.replace(/\r\n?/g, '\n');
  const [matter = '', yaml = ''] = FRONT_MATTER.exec(text.slice(0, MAX_FRONT_MATTER)) ?? [];
  const document = parseDocument(yaml, { schema: 'failsafe', logLevel: 'silent' });
  // Aliases are how YAML explodes, and notes have no use for them.
  const isUsable = document.errors.length === 0 && !/(^|[\s[{,])\*\S/.test(yaml);
  const properties: unknown = isUsable ? document.toJS() : {};
  // Prose between two rules is not front matter.
  if (!isObject(properties)) return { properties: {}, body: text.trim() };
  return { properties, body: text.slice(matter.length).trim() };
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

/** The notes that `[[wiki links]]` and `[Markdown links](to.md)` outside code lead to, as link names. */
export function linksIn(text: string): string[] {
  return [...linesOf(text)].flatMap(({ line, isCode }) => {
    const prose = isCode ? '' : line.replace(/`[^`]*`/g, '');
    const wiki = Array.from(prose.matchAll(WIKI_LINK), ([, inside = '']) => inside.split(/\\?\||#/)[0] ?? '');
    const relative = Array.from(prose.matchAll(/\]\(([^():#\n]+\.md)[)#]/g), ([, to = '']) =>
      to.replaceAll('%20', ' '),
    );
    return [...wiki, ...relative].filter((target) => target.trim() !== '').map(noteName);
  });
}

export function noteName(target: string): string {
  const name = target
    .trim()
    .replace(/^(\.{0,2}\/)+/, '')
    .replace(/\.(md|markdown)$/i, '');
  return `note:${name.normalize().toLowerCase()}`;
}
