import { ImageMagick, MagickColors, MagickFormat, MagickImage } from '@imagemagick/magick-wasm';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { docxOf, pdfOf, zipOf } from '../../testing/import-files.ts';
import './image.ts';
import { readAttachment } from './index.ts';

const KEY = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const LOCK = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`;
/** An EXIF segment which says that the picture lies on its side. */
const ON_ITS_SIDE = Buffer.from('ffe100224578696600004d4d002a00000008000101120003000000010006000000000000', 'hex');

const read = (name: string, content: Buffer | string) =>
  readAttachment({ name, base64: Buffer.from(content).toString('base64') });
const textOf = async (name: string, content: Buffer | string) =>
  (await read(name, content)).passages.map(({ text }) => text).join('');

function picture(format: MagickFormat, width: number, height: number, colour = MagickColors.Teal): Buffer {
  const image = MagickImage.create(colour, width, height);
  return image.write(format, (bytes) => Buffer.from(bytes));
}

test('a photo is turned upright, scaled to what a model takes, and loses its metadata', async () => {
  const jpeg = picture(MagickFormat.Jpeg, 4400, 220);
  const file = await read('photo.jpg', Buffer.concat([jpeg.subarray(0, 2), ON_ITS_SIDE, jpeg.subarray(2)]));
  expect(file).toMatchObject({ kind: 'image', mediaType: 'image/jpeg', width: 100, height: 2000 });
  expect(ImageMagick.read(file.bytes, ({ width, height }) => [width, height])).toEqual([100, 2000]);
  expect(Buffer.from(file.bytes).includes('Exif')).toBe(false);
});

test.each([
  [MagickFormat.Png, 'image/png'],
  [MagickFormat.Gif, 'image/png'],
  [MagickFormat.Bmp, 'image/png'],
  [MagickFormat.WebP, 'image/jpeg'],
  [MagickFormat.Tiff, 'image/jpeg'],
])('%s is read whatever it is called, and sent as %s', async (format, mediaType) => {
  expect(await read('saved.txt', picture(format, 40, 30))).toMatchObject({ mediaType, width: 40, height: 30 });
});

test('what is transparent becomes white', async () => {
  const { bytes } = await read('logo.png', picture(MagickFormat.Png, 4, 4, MagickColors.Transparent));
  expect(
    ImageMagick.read(bytes, (image) => image.getPixels((all) => all.toByteArray(0, 0, 1, 1, 'RGBA')?.join())),
  ).toBe('255,255,255,255');
});

test('a PDF is read by page, and a Word document whole', async () => {
  expect(await read('a.pdf', pdfOf(['One', '', 'Three']))).toMatchObject({
    pages: 3,
    passages: [
      { page: 1, text: 'One' },
      { page: 3, text: 'Three' },
    ],
  });
  expect(await textOf('letter', await docxOf('Four', 'Five'))).toBe('Four\n\nFive');
});

test('text reads the same however it was saved, and is cut with nothing left out', async () => {
  const text = 'Der Bäcker öffnet früh, und die Brötchen sind größer als in Köln.\n'.repeat(100);
  const windows = text.replaceAll('\n', '\r\n');
  for (const saved of [text, `\uFEFF${windows}`, iconv.encode(windows, 'utf-16'), iconv.encode(text, 'windows-1252')])
    expect(await textOf('notes.csv', saved)).toBe(text);
  const { passages } = await read('long.txt', `a${'🌙'.repeat(2000)}`);
  expect(passages.map((passage) => passage.text.isWellFormed())).toEqual([true, true]);
});

test('of a file with a secret, only the masked text is kept', async () => {
  const files = [await read('.env', `TOKEN=${KEY}\n`), await read('keys.pdf', pdfOf([`Use ${KEY}`]))];
  expect(files.map(({ name, kind }) => [name, kind])).toEqual([
    ['.env', 'text'],
    ['keys.pdf.txt', 'text'],
  ]);
  for (const { bytes } of files) expect(Buffer.from(bytes).toString()).toMatch(/^(TOKEN=|Use )\[masked [^\]]+\]\s*$/);
});

test.each<[string, () => Buffer | string | Promise<Buffer>, RegExp]>([
  ['empty.txt', () => '', /is empty/],
  ['blank.txt', () => ' \n', /has no text/],
  ['huge.txt', () => Buffer.alloc(20_000_001), /21 MB, and the limit is 20 MB/],
  ['long.txt', () => 'a '.repeat(1_000_001), /longer than 2 million characters/],
  ['locked.pdf', () => pdfOf(['Secret'], LOCK), /encrypted with a password/],
  ['cut.pdf', () => '%PDF-1.4 cut', /cannot be read/],
  ['locked.docx', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), /encrypted with a password/],
  ['cut.docx', async () => (await docxOf('Four')).subarray(0, 90), /cannot be read/],
  ['cut.png', () => picture(MagickFormat.Png, 300, 300).subarray(0, -40), /damaged image/],
  ['cut.jpg', () => picture(MagickFormat.Jpeg, 600, 600).subarray(0, -500), /damaged image/],
  ['page.png', () => '<html>Not found</html>', /damaged image/],
  ['sums.xlsx', () => zipOf({ 'xl/workbook.xml': '<workbook/>' }), /is not an image, a PDF/],
])('%s is refused by name, with the cause', async (name, content, cause) => {
  await expect(read(name, await content())).rejects.toThrow(new RegExp(`^${name} .*${cause.source}`));
});
