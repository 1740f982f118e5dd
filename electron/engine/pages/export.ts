import type { Page, PageChange, PageFile, PageLine, PageLink } from '#shared/api/pages.ts';
import type { Item } from '#shared/api/today.ts';
import { DEVICE_NAME } from '#shared/file-names.ts';
import { factDay, isoDay } from '#shared/time.ts';
import { clientIn, THE_USER } from '../data/index.ts';
import { type Context, preview } from '../kernel/index.ts';
import { readerOf, type Sheet, sheetsFor } from '../names/index.ts';
import { fold } from '../text/index.ts';
import { pageOf } from './page.ts';

const FILES_AT_ONCE = 100;
const STEM_CHARS = 60;
/** A folder is read by other programs, so it gets what the most trusted of those would. */
const OUTSIDE = clientIn({ id: 'export', grant: 'everything', roams: true }, null);
/** What Windows refuses in a file's name, and what Obsidian refuses in a link. */
const UNSAFE = /[<>:"/\\|?*#^[\]\p{Cc}]/gu;

type Stems = ReadonlyMap<string, string>;

function stemsOf(sheets: readonly Sheet[], taken: readonly string[]): Stems {
  const used = new Set(taken.map((name) => fold(name)));
  const safe = (text: string): string =>
    preview(text.replace(UNSAFE, ' '), STEM_CHARS)
      .replace(/^[. ]+|[. ]+$/g, '')
      .replace(DEVICE_NAME, '$& page') || 'Page';
  const namesakes = Map.groupBy(sheets, ({ name }) => fold(name));
  return new Map(
    sheets.map(({ id, name, which }) => {
      const wanted = safe(which && namesakes.get(fold(name))?.length !== 1 ? `${name} (${which})` : name);
      let stem = wanted;
      for (let number = 2; used.has(fold(`${stem}.md`)); number++) stem = `${wanted} ${number}`;
      used.add(fold(`${stem}.md`));
      return [id, stem];
    }),
  );
}

/** A note keeps its own Markdown, but nothing in it may load an image, run HTML or hide what follows. */
const inert = (text: string): string => text.replace(/\\(?=[<[%])|<|(?<=!)\[|%(?=%)/g, String.raw`\$&`);
const inline = (text: string): string => inert(preview(text, 300));

function linkTo({ id, name }: PageLink, stems: Stems): string {
  const stem = stems.get(id);
  return stem === undefined ? inline(name) : `[[${stem}]]`;
}

/** The first time that a plain line names a related page, the name is a link. */
function linked(text: string, { related }: Page, stems: Stems): string {
  if (/[[`\n]|:\/\//.test(text)) return text;
  const byName = new Map(related.filter(({ id, name }) => stems.get(id) === name).map((page) => [page.name, page]));
  if (byName.size === 0) return text;
  const names = [...byName.keys()].sort((a, b) => b.length - a.length).map((name) => RegExp.escape(name));
  const pattern = new RegExp(String.raw`(?<![\p{L}\p{N}])(?:${names.join('|')})(?![\p{L}\p{N}])`, 'gu');
  return text.replace(pattern, (name) => (byName.delete(name) ? `[[${name}]]` : name));
}

function lineText({ text, validUntil, sources: [source] }: PageLine, page: Page, stems: Stems): string {
  const until = validUntil === null ? '' : ` (until ${factDay(validUntil)})`;
  const item = `- ${linked(inert(text), page, stems).replaceAll('\n', '\n  ')}${until}`;
  if (!source) return item;
  const quote = source.quote === null || text.startsWith(source.quote) ? '' : `“${inline(source.quote)}”, `;
  return `${item}\n  - ${quote}${inline(source.title ?? 'from memory')}, ${isoDay(source.createdAt)}`;
}

function loopText({ text, type, day }: Item, page: Page, stems: Stems): string {
  const notes = [type === 'awaited' && 'awaited', day !== null && `due ${day}`].filter(Boolean).join(', ');
  return `- [ ] ${linked(inline(text), page, stems)}${notes && ` (${notes})`}`;
}

function changeText({ at, how, before, after }: PageChange): string {
  return `- ${isoDay(at)}, ${how}: ~~${inline(before)}~~${after === null ? '' : ` → ${inline(after)}`}`;
}

function markdownOf(page: Page, stems: Stems): string {
  const part = (heading: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`## ${heading}`, items.join('\n')] : [];
  // JSON is YAML too, and quotes whatever a name holds.
  const properties = `---\nkind: ${page.kind}\naliases: ${JSON.stringify(page.otherNames)}\n---`;
  return `${[
    properties,
    `# ${inline(page.name)}`,
    ...part(
      'Believed now',
      page.lines.map((line) => lineText(line, page, stems)),
    ),
    ...part(
      'Open loops',
      page.loops.map((loop) => loopText(loop, page, stems)),
    ),
    ...part('How it changed', page.changes.map(changeText)),
    ...part(
      'Related',
      page.related.map((other) => `- ${linkTo(other, stems)}`),
    ),
    ...part(
      'Where it came up',
      page.conversations.map(
        ({ at, title, excerpt }) => `- ${isoDay(at)}, ${inline(title ?? 'a conversation')}: ${inline(excerpt)}`,
      ),
    ),
  ].join('\n\n')}\n`;
}

export function exportPages(
  ctx: Context,
  query: { private: boolean; taken: string[]; offset: number },
): { files: PageFile[]; next: number | null } {
  const reader = readerOf(ctx, query.private ? THE_USER : OUTSIDE);
  const sheets = sheetsFor(reader).filter(({ hidden }) => !hidden);
  const stems = stemsOf(sheets, query.taken);
  const end = query.offset + FILES_AT_ONCE;
  const files = sheets.slice(query.offset, end).map((sheet) => ({
    name: `${stems.get(sheet.id) ?? sheet.id}.md`,
    pageId: sheet.id,
    markdown: markdownOf(pageOf(reader, sheet, Infinity), stems),
  }));
  return { files, next: end < sheets.length ? end : null };
}
