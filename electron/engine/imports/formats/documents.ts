import { posix } from 'node:path';
import { text as textOfStream } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { ReverieError } from '#shared/errors.ts';
import type { Format, Source } from '../reading/format.ts';
import { keyOf, skip, WHY, type Found } from '../reading/found.ts';
import { textOfHtml } from '../reading/html.ts';
import { dateOfNote } from '../reading/note-date.ts';
import { isBinary, NOTE_TOO_LONG, noteName, wholeText, withoutEmbeddedData } from '../reading/note.ts';

const MIB = 1024 ** 2;
/** Neither a PDF nor a zip can be read from its start, so each is held whole. */
const MAX_BYTES = 128 * MIB;
/** As a tree in memory, XML takes many times its size. */
const MAX_XML_BYTES = 32 * MIB;
const TOO_BIG = skip('', `a document of more than ${MAX_BYTES / MIB} MiB, or ${MAX_XML_BYTES / MIB} MiB of XML`);
/** What a Word document begins with when it has a password: the container of the old format. */
const COMPOUND_FILE = 'd0cf11e0';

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
    const read = source.bytes > MAX_BYTES ? 'too-big' : await pagesOf(source);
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
    const content = source.bytes > MAX_BYTES ? undefined : await source.content();
    if (content?.toString('hex', 0, 4) === COMPOUND_FILE) {
      yield skip('', 'a Word document that is protected by a password, or is in the old format');
      return;
    }
    const read = content && (await htmlOf(content).catch((error: unknown) => damaged(source, error)));
    if (read) yield* noteOf(source, await textOfHtml(read.html), read.created);
    else yield TOO_BIG;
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

async function pagesOf(source: Source): Promise<{ pages: string[]; createdAt: number | undefined } | 'locked'> {
  const { extractText, getDocumentProxy, getMeta } = await import('unpdf');
  try {
    // Its warnings would go to standard output, where results go.
    const document = await getDocumentProxy(new Uint8Array(await source.content()), { verbosity: 0 });
    try {
      const { info } = await getMeta(document, { parseDates: true });
      const pages: string[] = [];
      for (let page = 1; page <= document.numPages; page++) {
        // PDF.js never waits for anything, so a long document would keep chat waiting.
        await setImmediate();
        pages.push((await extractText(document, { pages: [page] })).text.join('').trim());
      }
      return { pages, createdAt: info.CreationDate?.getTime() };
    } finally {
      await document.loadingTask.destroy();
    }
  } catch (error) {
    return error instanceof Error && error.name === 'PasswordException' ? 'locked' : damaged(source, error);
  }
}

/** Through HTML, since mammoth's raw text drops footnotes and flattens lists and tables. Undefined if it is too big. */
async function htmlOf(buffer: Buffer): Promise<{ html: string; created: string | undefined } | undefined> {
  const [{ default: mammoth }, { default: yauzl }] = await Promise.all([import('mammoth'), import('yauzl')]);
  const zip = await yauzl.fromBufferPromise(buffer);
  let created: string | undefined;
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    if (!/\.(xml|rels)$/i.test(entry.fileName)) continue;
    if ((unpacked += entry.uncompressedSize) > MAX_XML_BYTES) return undefined;
    // mammoth unpacks without a limit, whereas yauzl holds each part to the size that it declares.
    const xml = await textOfStream(await zip.openReadStreamPromise(entry));
    if (entry.fileName === 'docProps/core.xml') created = /<dcterms:created[^<>]*>([^<]+)/.exec(xml)?.[1];
  }
  const convertImage = mammoth.images.imgElement(() => Promise.resolve({ src: '' }));
  const { value } = await mammoth.convertToHtml({ buffer }, { convertImage, includeEmbeddedStyleMap: false });
  return { html: value.replace(/ ?<a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, ''), created };
}

function damaged({ name }: Source, cause: unknown): never {
  if (cause instanceof ReverieError) throw cause;
  const reason = cause instanceof Error ? cause.message : String(cause);
  throw new ReverieError(
    'unreadable-file',
    `${name} cannot be read (${reason}). Check that it opens, and save it again.`,
    { cause },
  );
}
