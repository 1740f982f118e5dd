import chardet from 'chardet';
import iconv from 'iconv-lite';
import { isUtf8 } from 'node:buffer';

/** A guess, for all but UTF-8. */
export function encodingOf(bytes: Buffer): iconv.Encoding {
  // chardet knows UTF-16 only by its byte-order mark, and prefers windows-1252 for UTF-8 that has few accents.
  const guess = bytes.subarray(0, 2).includes(0) ? 'UTF-16' : isUtf8(bytes) ? '' : chardet.detect(bytes);
  return guess && iconv.encodingExists(guess) ? guess : 'UTF-8';
}

/** A small file's text, however it was saved. */
export function decodeText(bytes: Buffer): string {
  return iconv.decode(bytes, encodingOf(bytes));
}
