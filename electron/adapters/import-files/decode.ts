import { isAscii } from 'node:buffer';
import iconv from 'iconv-lite';
import { ReverieError } from '#shared/errors.ts';
import type { TextWatcher } from '../../engine/ports/import-files.ts';
import { encodingOf } from '../system/text.ts';

const SAMPLE_BYTES = 256 * 1024;
const LOST = '\uFFFD';

export function checkEncoding(name: string): asserts name is iconv.Encoding {
  if (!/^(base64|hex)$/i.test(name) && iconv.encodingExists(name)) return;
  throw new ReverieError(
    'unreadable-file',
    `There is no encoding called "${name}". Name one such as utf-8, utf-16le, windows-1252 or gbk.`,
  );
}

/** Streams bytes as text, in the encoding that the user named or else the one that they seem to be in. */
export async function* decode(
  chunks: AsyncIterable<Buffer>,
  named: string | undefined,
  { onEncoding, onLoss }: TextWatcher,
): AsyncGenerator<string> {
  let decoder: ReturnType<typeof iconv.getDecoder> | undefined;
  for await (const piece of wholeCharacters(chunks)) {
    // ASCII reads the same in any encoding, so the guess waits for something to go by, which may come late.
    if (!decoder && (named !== undefined || !isAscii(piece) || piece.includes(0))) {
      const encoding = named ?? encodingOf(piece);
      checkEncoding(encoding);
      if (!/^utf-?8$/i.test(encoding)) onEncoding?.(encoding);
      decoder = iconv.getDecoder(encoding);
    }
    const text = decoder?.write(piece) ?? piece.toString('latin1');
    if (text.includes(LOST) && !piece.includes(LOST)) onLoss?.();
    yield text;
  }
  const rest = decoder?.end() ?? '';
  if (rest.includes(LOST)) onLoss?.();
  yield rest;
}

/** Pieces that are big enough to guess from, and end on an ASCII byte: half a character would count against UTF-8. */
async function* wholeCharacters(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let held = Buffer.alloc(0);
  for await (const chunk of chunks) {
    held = Buffer.concat([held, chunk]);
    if (held.length < SAMPLE_BYTES) continue;
    const end = held.findLastIndex((byte) => byte < 0x80) + 1 || held.length;
    yield held.subarray(0, end);
    held = held.subarray(end);
  }
  yield held;
}
