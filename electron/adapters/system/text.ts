import chardet from 'chardet';
import iconv from 'iconv-lite';
import { isUtf8 } from 'node:buffer';

/** A small file's text, however it was saved. */
export function decodeText(bytes: Buffer): string {
  const encoding = isUtf8(bytes) ? null : chardet.detect(bytes);
  return iconv.decode(bytes, encoding !== null && iconv.encodingExists(encoding) ? encoding : 'utf8');
}
