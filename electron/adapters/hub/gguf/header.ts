import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { ReverieError } from '#shared/errors.ts';

const WINDOW_BYTES = 1 << 16;
const TYPES = { u32: 4, i32: 5, string: 8, array: 9, u64: 10 } as const;
/** By type code. Strings and arrays have no fixed size. */
const SCALAR_BYTES = [1, 1, 2, 2, 4, 4, 4, 1, undefined, undefined, 8, 8, 8];

export interface GgufHeader {
  architecture: string;
  /** What the file calls itself, if anything. */
  title: string;
  embeddingLength: number;
  contextLength: number;
}

export function damagedModel(path: string, cause?: unknown): ReverieError {
  return new ReverieError(
    'model-damaged',
    `${basename(path)} is damaged, or is not a model that Reverie can run. Download it again in Settings or with "reverie memory init", or choose another.`,
    { cause },
  );
}

/** Reads only as far as it must, which is a few hundred bytes in most files. */
export function readGgufHeader(path: string): GgufHeader {
  const descriptor = openModel(path);
  try {
    return findHeader(new Cursor(descriptor));
  } catch (cause) {
    throw damagedModel(path, cause);
  } finally {
    closeSync(descriptor);
  }
}

function openModel(path: string): number {
  try {
    return openSync(path, 'r');
  } catch (cause) {
    throw new ReverieError('no-model', `The model file ${path} cannot be opened. Check the path, or choose another.`, {
      cause,
    });
  }
}

function findHeader(cursor: Cursor): GgufHeader {
  if (cursor.take(4).toString('latin1') !== 'GGUF') throw new Error('No GGUF magic');
  cursor.skip(4 + 8); // The version and the number of tensors.
  const seen = new Map<string, string | number | undefined>();
  for (let left = cursor.u64(); left > 0; left--) {
    seen.set(cursor.text(), cursor.value(cursor.u32()));
    const architecture = String(seen.get('general.architecture'));
    const embeddingLength = Number(seen.get(`${architecture}.embedding_length`));
    const contextLength = Number(seen.get(`${architecture}.context_length`));
    if (embeddingLength > 0 && contextLength > 0) {
      return { architecture, title: String(seen.get('general.name') ?? ''), embeddingLength, contextLength };
    }
  }
  throw new Error('No embedding or context length');
}

class Cursor {
  readonly #descriptor: number;
  readonly #size: number;
  readonly #window = Buffer.alloc(WINDOW_BYTES);
  #windowStart = -Infinity;
  #position = 0;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
    this.#size = fstatSync(descriptor).size;
  }

  skip(length: number): void {
    this.#position += length;
    if (this.#position > this.#size) throw new Error('The file ends early');
  }

  take(length: number): Buffer {
    const start = this.#position;
    this.skip(length);
    if (this.#position > this.#windowStart + WINDOW_BYTES) {
      readSync(this.#descriptor, this.#window, 0, WINDOW_BYTES, start);
      this.#windowStart = start;
    }
    return this.#window.subarray(start - this.#windowStart, this.#position - this.#windowStart);
  }

  u32(): number {
    return this.take(4).readUInt32LE();
  }

  u64(): number {
    return Number(this.take(8).readBigUInt64LE());
  }

  text(): string {
    return this.take(this.u64()).toString();
  }

  /** Whole numbers and strings are read; anything else is stepped over. */
  value(type: number): string | number | undefined {
    if (type === TYPES.u32 || type === TYPES.i32) return this.u32();
    if (type === TYPES.u64) return this.u64();
    if (type === TYPES.string) return this.text();
    if (type === TYPES.array) {
      const itemType = this.u32();
      for (let left = this.u64(); left > 0; left--) this.value(itemType);
      return undefined;
    }
    this.skip(SCALAR_BYTES[type] ?? Infinity);
    return undefined;
  }
}
