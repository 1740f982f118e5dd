import { Readable, pipeline, type Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createGunzip, createZstdDecompress } from 'node:zlib';
import { ReverieError } from '#shared/errors.ts';
import type { ImportFile, TextWatcher } from '../../engine/ports/import-files.ts';
import { decode } from './decode.ts';
import { unpackingAllowance } from './limits.ts';

export const CHUNK_BYTES = 256 * 1024;

const MAGIC = { zip: '504b0304', emptyZip: '504b0506', zstd: '28b52ffd', gzip: '1f8b08' };

export interface ByteSource {
  name: string;
  bytes: number;
  open(): Promise<Readable>;
}

export function isZip(head: Buffer): boolean {
  return startsWith(head, MAGIC.zip) || startsWith(head, MAGIC.emptyZip);
}

/** The two ways to read a file. Its text may be packed with zstd or gzip. */
export function readersOf(source: ByteSource, encoding: string | undefined): Pick<ImportFile, 'text' | 'content'> {
  return {
    async *text(watcher: TextWatcher = {}) {
      try {
        yield* decode(unpacked(source, counted(await source.open(), watcher.onBytes)), encoding, watcher);
      } catch (error) {
        throw unreadable(source.name, error);
      }
    },
    async content() {
      try {
        return await buffer(await source.open());
      } catch (error) {
        throw unreadable(source.name, error);
      }
    },
  };
}

export function unreadable(name: string, cause: unknown, advice = 'Check the file and try again.'): Error {
  if (cause instanceof ReverieError || (cause instanceof Error && cause.name === 'AbortError')) return cause;
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new ReverieError('unreadable-file', `${name} cannot be read (${reason}). ${advice}`, { cause });
}

async function* counted(chunks: AsyncIterable<Buffer>, onBytes?: (read: number) => void): AsyncGenerator<Buffer> {
  let read = 0;
  for await (const chunk of chunks) {
    onBytes?.((read += chunk.length));
    yield chunk;
  }
}

async function* unpacked(source: ByteSource, chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  try {
    const first = await chunks.next();
    if (first.done) return;
    const whole = prefixed(first.value, chunks);
    const unpacker = unpackerFor(first.value);
    if (!unpacker) {
      yield* whole;
      return;
    }
    const spend = unpackingAllowance(source.name, source.bytes);
    // A failure anywhere in the pipeline destroys the unpacker, and so surfaces in the loop.
    const output: AsyncIterable<Buffer> = pipeline(Readable.from(whole), unpacker, () => undefined);
    for await (const chunk of output) {
      spend(chunk.length);
      yield chunk;
    }
  } finally {
    await chunks.return(undefined);
  }
}

async function* prefixed(first: Buffer, rest: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  yield first;
  yield* rest;
}

function unpackerFor(head: Buffer): Transform | undefined {
  if (startsWith(head, MAGIC.zstd)) return createZstdDecompress({ chunkSize: CHUNK_BYTES });
  if (startsWith(head, MAGIC.gzip)) return createGunzip({ chunkSize: CHUNK_BYTES });
  return undefined;
}

function startsWith(head: Buffer, magic: string): boolean {
  return head.toString('hex', 0, magic.length / 2) === magic;
}
