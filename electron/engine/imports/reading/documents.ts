import { text as textOfStream } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { ReverieError } from '#shared/errors.ts';
import { textOfHtml } from './html.ts';

/** As a tree in memory, XML takes many times its size. */
export const MAX_XML_BYTES = 32 * 1024 ** 2;
/** What a Word document begins with when it has a password: the container of the old format. */
const COMPOUND_FILE = 'd0cf11e0';

export interface Pdf {
  /** The text of each, which is empty for a scan. */
  pages: string[];
  createdAt: number | undefined;
  /** It opens without a password, but restricts what may be done with it. */
  isEncrypted: boolean;
}

export async function readPdf(name: string, content: Buffer): Promise<Pdf | 'locked'> {
  const { extractText, getDocumentProxy, getMeta } = await import('unpdf');
  try {
    // Its warnings would go to standard output, where results go.
    const document = await getDocumentProxy(new Uint8Array(content), { verbosity: 0 });
    try {
      const { info } = await getMeta(document, { parseDates: true });
      const pages: string[] = [];
      for (let page = 1; page <= document.numPages; page++) {
        // PDF.js never waits for anything, so a long document would keep chat waiting.
        await setImmediate();
        pages.push((await extractText(document, { pages: [page] })).text.join('').trim());
      }
      return { pages, createdAt: info.CreationDate?.getTime(), isEncrypted: Boolean(info.EncryptFilterName) };
    } finally {
      await document.loadingTask.destroy();
    }
  } catch (error) {
    return error instanceof Error && error.name === 'PasswordException' ? 'locked' : damaged(name, error);
  }
}

export async function readWord(
  name: string,
  content: Buffer,
): Promise<{ text: string; created: string | undefined } | 'locked' | 'too-big'> {
  if (content.toString('hex', 0, 4) === COMPOUND_FILE) return 'locked';
  const read = await htmlOf(content).catch((error: unknown) => damaged(name, error));
  return read ? { text: await textOfHtml(read.html), created: read.created } : 'too-big';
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

function damaged(name: string, cause: unknown): never {
  const reason = cause instanceof Error ? cause.message : String(cause);
  throw new ReverieError(
    'unreadable-file',
    `${name} cannot be read (${reason.replace(/\.$/, '')}). Check that it opens, and save it again.`,
    { cause },
  );
}
