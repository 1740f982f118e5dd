import { ATTACHMENT_LIMITS } from '#shared/attachment.ts';
import { ReverieError } from '#shared/errors.ts';
import { readPdf, readWord } from '../../engine/imports/reading/documents.ts';
import { isBinary } from '../../engine/imports/reading/note.ts';
import { storable } from '../../engine/kernel/index.ts';
import type { ReadFile } from '../../engine/ports/attachment-reader.ts';
import { maskSecrets } from '../../engine/secrets/index.ts';
import { decodeText } from '../system/text.ts';
import { isNamedAsImage } from './formats.ts';

/** Short enough to be recalled whole, and for a citation to point at something. */
const PASSAGE_CHARS = 2400;
const MOST_PAGES = 2000;
const MEDIA_TYPES = {
  pdf: 'application/pdf',
  word: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  text: 'text/plain',
} as const;

type Kind = keyof typeof MEDIA_TYPES;

function unreadable(message: string): ReverieError {
  return new ReverieError('unreadable-file', message);
}

function tooLong(name: string): ReverieError {
  const limits = `${ATTACHMENT_LIMITS.textChars / 1e6} million characters, or ${MOST_PAGES} pages`;
  return new ReverieError('too-large', `${name} is longer than ${limits}. Attach a part of it.`);
}

/** Cut after a paragraph, a line or a word, with nothing left out. */
function* stretchesOf(text: string): Generator<string> {
  let rest = text;
  while (rest.length > PASSAGE_CHARS) {
    const most = rest.slice(0, PASSAGE_CHARS).replace(/\p{Surrogate}$/u, '');
    const ends = ['\n\n', '\n', ' '].map((gap) => most.lastIndexOf(gap) + gap.length);
    const end = ends.find((at) => at > PASSAGE_CHARS / 2) ?? most.length;
    yield rest.slice(0, end);
    rest = rest.slice(end);
  }
  if (rest !== '') yield rest;
}

/** `texts` has one for each page of a PDF, or else one. */
function documentOf(name: string, kind: Kind, content: Buffer, texts: readonly string[]): ReadFile {
  if (texts.length > MOST_PAGES || texts.join('').length > ATTACHMENT_LIMITS.textChars) throw tooLong(name);
  if (kind !== 'pdf' && texts.join('').trim() === '') throw unreadable(`${name} has no text in it.`);
  const pages = texts.map((text) => maskSecrets(storable(text).replace(/\r\n?/g, '\n')));
  const file: ReadFile = {
    name,
    kind,
    mediaType: MEDIA_TYPES[kind],
    bytes: content,
    thumbnail: null,
    width: null,
    height: null,
    pages: kind === 'pdf' ? pages.length : null,
    passages: pages.flatMap(({ text }, index) =>
      Array.from(stretchesOf(text), (stretch) => ({ page: kind === 'pdf' ? index + 1 : null, text: stretch })),
    ),
    masked: pages.flatMap(({ found }) => found),
  };
  // The bytes would still hold the secret.
  return file.masked.length > 0 ? textOnly(file) : file;
}

function textOnly(file: ReadFile): ReadFile {
  const pages = Map.groupBy(file.passages, ({ page }) => page).values();
  const text = Array.from(pages, (passages) => passages.map((passage) => passage.text).join('')).join('\n\n');
  const name = file.kind === 'text' ? file.name : `${file.name}.txt`;
  return { ...file, name, kind: 'text', mediaType: MEDIA_TYPES.text, bytes: Buffer.from(text) };
}

export async function readPdfFile(name: string, content: Buffer): Promise<ReadFile> {
  const read = await readPdf(name, content);
  if (read === 'locked') throw unreadable(`${name} is encrypted with a password. Attach a copy that has none.`);
  const file = documentOf(name, 'pdf', content, read.pages);
  if (!read.isEncrypted || file.kind !== 'pdf') return file;
  // Claude refuses a PDF that is encrypted at all, and would then refuse every later turn too.
  if (file.passages.length === 0)
    throw unreadable(`${name} is an encrypted scan. Attach a copy that is not encrypted.`);
  return textOnly(file);
}

export async function readWordFile(name: string, content: Buffer): Promise<ReadFile> {
  const read = await readWord(name, content);
  if (read === 'too-big') throw tooLong(name);
  if (read === 'locked')
    throw unreadable(`${name} is encrypted with a password, or is in Word's old format. Save it as a .docx with none.`);
  return documentOf(name, 'word', content, [read.text]);
}

export function readTextFile(name: string, content: Buffer): ReadFile {
  if (isNamedAsImage(name)) throw unreadable(`${name} is a damaged image. Check that it opens, and save it again.`);
  const text = decodeText(content);
  if (isBinary(text))
    throw new ReverieError(
      'unknown-format',
      `${name} is not an image, a PDF, a Word document or text. Save it as one of those, such as a spreadsheet as CSV.`,
    );
  return documentOf(name, 'text', content, [text]);
}
