import { posix } from 'node:path';
import { MAX_XML_BYTES, readPdf, readWord } from '../reading/documents.ts';
import type { Format, Source } from '../reading/format.ts';
import { keyOf, skip, WHY, type Found } from '../reading/found.ts';
import { dateOfNote } from '../reading/note-date.ts';
import { isBinary, NOTE_TOO_LONG, noteName, wholeText, withoutEmbeddedData } from '../reading/note.ts';

const MIB = 1024 ** 2;
/** Neither a PDF nor a zip can be read from its start, so each is held whole. */
const MAX_BYTES = 128 * MIB;
const TOO_BIG = skip('', `a document of more than ${MAX_BYTES / MIB} MiB, or ${MAX_XML_BYTES / MIB} MiB of XML`);

export const plainText: Format = {
  name: 'text',
  recognises: (record, { path, head }) =>
    record === undefined && /\.(txt|text)(\.(zst|gz))?$/i.test(path) && !isBinary(head),
  async *read(source) {
    const text = await wholeText(source);
    if (text === null) yield skip('', NOTE_TOO_LONG);
    else yield* noteOf(source, withoutEmbeddedData(text));
  },
};

export const pdf: Format = {
  name: 'pdf',
  isBinary: true,
  recognises: (record, { path, head }) => record === undefined && (/^\s*%PDF-/.test(head) || /\.pdf$/i.test(path)),
  async *read(source) {
    const read = source.bytes > MAX_BYTES ? 'too-big' : await readPdf(source.name, await source.content());
    if (read === 'too-big') yield TOO_BIG;
    else if (read === 'locked') yield skip('', 'a PDF that is protected by a password');
    else if (read.pages.every((page) => page === '')) yield skip('', 'a PDF with no text, such as a scan');
    else {
      for (const [index, page] of read.pages.entries())
        if (!page) yield skip(`page ${index + 1}`, 'a page with no text, such as a scan');
      yield* noteOf(source, read.pages.filter(Boolean).join('\n\n'), read.createdAt);
    }
  },
};

export const word: Format = {
  name: 'docx',
  isBinary: true,
  // The only zip that is handed over unopened is a Word document.
  recognises: (record, { path, head }) =>
    record === undefined && (head.startsWith('PK\x03\x04') || /\.docx$/i.test(path)),
  async *read(source) {
    const read = source.bytes > MAX_BYTES ? 'too-big' : await readWord(source.name, await source.content());
    if (read === 'too-big') yield TOO_BIG;
    else if (read === 'locked')
      yield skip('', 'a Word document that is protected by a password, or is in the old format');
    else yield* noteOf(source, read.text, read.created);
  },
};

/** A file as one note, under its name. */
function* noteOf(source: Source, words: string, created?: unknown): Generator<Found> {
  if (!words.trim()) {
    yield skip('', WHY.emptyNote);
    return;
  }
  const { path, stem } = source;
  const text = `${stem.normalize()}\n\n${words.trim()}`;
  const said = yield* dateOfNote(source, [created]);
  const names = [noteName(posix.basename(path))];
  yield {
    kind: 'memory',
    key: keyOf('note', undefined, text),
    identity: keyOf('note', path),
    body: keyOf(words.trim()),
    text,
    type: 'fact',
    said,
    names,
  };
}
