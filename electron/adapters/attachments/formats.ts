/** How each kind of image begins, read as Latin-1, under ImageMagick's name for it. */
const IMAGES = [
  ['PNG', /^\x89PNG/],
  ['JPEG', /^\xff\xd8\xff/],
  ['GIF', /^GIF8[79]a/],
  ['WEBP', /^RIFF.{4}WEBP/s],
  ['HEIC', /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s],
  ['AVIF', /^.{4}ftypavi[fs]/s],
  ['TIFF', /^(II\*\0|MM\0\*)/],
  ['BMP', /^BM.{4}\0{4}/s],
] as const;

export type ImageFormat = (typeof IMAGES)[number][0];

const HEAD_BYTES = 1024;

/** By its first bytes, since a picture saved from the web often has another format's name. */
export function formatOf(name: string, content: Buffer): ImageFormat | 'pdf' | 'word' | 'other' {
  const head = content.toString('latin1', 0, HEAD_BYTES);
  const image = IMAGES.find(([, start]) => start.test(head));
  if (image) return image[0];
  if (/^\s*%PDF-/.test(head) || /\.pdf$/i.test(name)) return 'pdf';
  const isWord = head.startsWith('PK') && content.includes('word/document.xml');
  return isWord || /\.docx?$/i.test(name) ? 'word' : 'other';
}

export function isNamedAsImage(name: string): boolean {
  return /\.(png|jpe?g|gif|webp|hei[cf]|avif|tiff?|bmp)$/i.test(name);
}
