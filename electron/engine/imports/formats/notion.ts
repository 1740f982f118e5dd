import type { Format, Source } from '../reading/format.ts';
import { keyOf, skip } from '../reading/found.ts';
import { textOfHtml } from '../reading/html.ts';
import { dateOfNote } from '../reading/note-date.ts';
import { isBinary, NOTE_TOO_LONG, parseNote, wholeText, withoutEmbeddedData } from '../reading/note.ts';
import { asFirstRead } from './markdown.ts';

/** Titles repeat, so a page is known by the id that ends its file's name. */
const PAGE = /(?:\/| )([\da-f]{32})\.(md|html)$/i;
const LINK = /([\da-f]{32})\.(?:md|html)[)"#]|notion\.so\/[^\s)"]{0,200}?([\da-f]{32})/gi;
const LINK_TO_FILE = /!?\[([^[\]\n]*)\]\((?!\w+:)(?:[^()\s]|\([^()\s]*\))+\)/g;
/** A database row has its properties under its title. */
const DATE_PROPERTY = /^(?:Created(?: time| at| on)?|Date(?: created)?|Full date)(?::| \|) @?([^→(\n]+)/gim;

export const notion: Format = {
  name: 'notion',
  recognises: (record, { path, head }) =>
    record === undefined && PAGE.test(path) && !isBinary(head) && /^\s*(# |<)/.test(head),
  async *read(source) {
    const raw = await wholeText(source);
    if (raw === null) {
      yield skip('', NOTE_TOO_LONG);
      return;
    }
    const [, id = '', extension = ''] = PAGE.exec(source.path.toLowerCase()) ?? [];
    const { title, body } = extension === 'html' ? await fromHtml(raw, source) : fromMarkdown(raw);
    if (!body) {
      yield skip('', 'a page with only a title');
      return;
    }
    const properties = (body.split(/\n\s*\n/, 1)[0] ?? '').replaceAll('\u00A0', ' ');
    const dates = Array.from(properties.matchAll(DATE_PROPERTY), ([, date]) => date);
    const [identity, text] = [keyOf('notion', id), `${title}\n\n${body}`];
    yield {
      kind: 'memory',
      key: keyOf(identity, text),
      formerKey: extension === 'md' ? keyOf('note', undefined, asFirstRead(parseNote(raw), source).text) : undefined,
      identity,
      body: keyOf(identity, body),
      externalId: id,
      text,
      type: 'fact',
      said: yield* dateOfNote(source, dates),
      names: [`notion:${id}`],
      links: [
        ...new Set(Array.from(raw.matchAll(LINK), ([, file, site]) => `notion:${(file ?? site ?? '').toLowerCase()}`)),
      ],
    };
  },
};

function fromMarkdown(raw: string): { title: string; body: string } {
  const [heading = '', ...lines] = raw.trim().split('\n');
  return {
    title: heading.slice(2).trim(),
    body: withoutEmbeddedData(lines.join('\n')).replace(LINK_TO_FILE, '$1').trim(),
  };
}

async function fromHtml(html: string, { stem }: Source): Promise<{ title: string; body: string }> {
  const title = (await textOfHtml(html, '.page-title')) || stem.slice(0, -32).trim();
  return { title, body: await textOfHtml(html, 'table.properties', '.page-description', '.page-body') };
}
