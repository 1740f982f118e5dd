import { isAscii } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';

/** Bytes to text. The encoding is settled at the first chunk that is not plain ASCII, which may come late. */
export async function* decode(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  let atStart = true;
  for await (const chunk of chunks) {
    if (atStart && isUtf16(chunk)) decoder = iconv.getDecoder('utf16');
    atStart = false;
    if (!decoder && !isAscii(chunk)) decoder = iconv.getDecoder(encodingOf(chunk));
    yield decoder ? decoder.write(chunk) : chunk.toString('latin1');
  }
  yield decoder?.end() ?? '';
}

/** Without a byte-order mark, UTF-16 shows in the zero half of its first two characters. */
function isUtf16([a, b, c, d]: Buffer): boolean {
  return (a === 0 && c === 0 && b !== 0 && d !== 0) || (b === 0 && d === 0 && a !== 0 && c !== 0);
}

function encodingOf(chunk: Buffer): iconv.Encoding {
  // Streaming, so that a character cut by the end of the chunk is not held against UTF-8.
  if (!new TextDecoder().decode(chunk, { stream: true }).includes('\uFFFD')) return 'utf8';
  const guess = chardet.detect(chunk) ?? '';
  return iconv.encodingExists(guess) ? guess : 'utf8';
}
