import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const VERSION = 3;
const ALIGNMENT = 32;
const Q8_RUN = 32;
const Q8_RUN_BYTES = 34;
const TENSOR_TYPES = { f32: 0, q8: 8 } as const;

/** Each value is its GGUF type code and the bytes that follow it. */
export type Metadata = Record<string, Buffer>;

export interface Tensor {
  name: string;
  /** Outermost first, as PyTorch has it. */
  shape: number[];
  type: keyof typeof TENSOR_TYPES;
  /** The weights in slices of whole rows, so that a model never has to fit in memory or in one tick. */
  slices: () => AsyncIterable<Float32Array> | Iterable<Float32Array>;
}

const u32 = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value: number): Buffer => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string): Buffer => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);

export const int = (value: number): Buffer => Buffer.concat([u32(4), u32(value)]);
export const float = (value: number): Buffer => Buffer.concat([u32(6), Buffer.from(Float32Array.of(value).buffer)]);
export const bool = (value: boolean): Buffer => Buffer.concat([u32(7), Buffer.of(Number(value))]);
export const string = (value: string): Buffer => Buffer.concat([u32(8), text(value)]);

export function ints(values: readonly number[]): Buffer {
  return Buffer.concat([u32(9), u32(5), u64(values.length), Buffer.from(Int32Array.from(values).buffer)]);
}

export function floats(values: readonly number[]): Buffer {
  return Buffer.concat([u32(9), u32(6), u64(values.length), Buffer.from(Float32Array.from(values).buffer)]);
}

export function octets(values: Buffer): Buffer {
  return Buffer.concat([u32(9), u32(0), u64(values.length), values]);
}

export function strings(values: readonly string[]): Buffer {
  const bytes = Buffer.alloc(values.reduce((sum, value) => sum + 8 + Buffer.byteLength(value), 0));
  let at = 0;
  for (const value of values) {
    const length = bytes.write(value, at + 8);
    bytes.writeUInt32LE(length, at);
    at += 8 + length;
  }
  return Buffer.concat([u32(9), u32(8), u64(values.length), bytes]);
}

export async function writeGguf(path: string, metadata: Metadata, tensors: readonly Tensor[]): Promise<void> {
  await pipeline(encode(metadata, tensors), createWriteStream(path, { flush: true }));
}

async function* encode(metadata: Metadata, tensors: readonly Tensor[]): AsyncGenerator<Uint8Array> {
  const header = encodeHeader(metadata, tensors);
  yield Buffer.concat([header, Buffer.alloc(paddingAfter(header.length))]);
  for (const tensor of tensors) {
    for await (const values of tensor.slices()) {
      yield tensor.type === 'q8' ? quantise(values) : Buffer.copyBytesFrom(values);
    }
    yield Buffer.alloc(paddingAfter(bytesOf(tensor)));
  }
}

function encodeHeader(metadata: Metadata, tensors: readonly Tensor[]): Buffer {
  const entries = Object.entries(metadata);
  const parts = [Buffer.from('GGUF'), u32(VERSION), u64(tensors.length), u64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), value);
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape, type } = tensor;
    parts.push(text(name), u32(shape.length), ...shape.toReversed().map(u64), u32(TENSOR_TYPES[type]), u64(offset));
    offset += bytesOf(tensor) + paddingAfter(bytesOf(tensor));
  }
  return Buffer.concat(parts);
}

function bytesOf({ shape, type }: Tensor): number {
  const count = shape.reduce((product, size) => product * size, 1);
  return type === 'q8' ? (count / Q8_RUN) * Q8_RUN_BYTES : count * Float32Array.BYTES_PER_ELEMENT;
}

function paddingAfter(length: number): number {
  return (ALIGNMENT - (length % ALIGNMENT)) % ALIGNMENT;
}

/** Q8_0: each run of 32 weights becomes one half-precision scale and 32 signed bytes. */
function quantise(values: Float32Array): Uint8Array {
  const out = new Int8Array((values.length / Q8_RUN) * Q8_RUN_BYTES);
  const scales = new DataView(out.buffer);
  for (let from = 0, to = 0; from < values.length; from += Q8_RUN, to += Q8_RUN_BYTES) {
    let peak = 0;
    for (let i = 0; i < Q8_RUN; i++) peak = Math.max(peak, Math.abs(values[from + i] ?? 0));
    scales.setUint16(to, toHalf(peak / 127), true);
    const gain = peak === 0 ? 0 : 127 / peak;
    for (let i = 0; i < Q8_RUN; i++) out[to + 2 + i] = Math.floor((values[from + i] ?? 0) * gain + 0.5);
  }
  return new Uint8Array(out.buffer);
}

/** The half-precision bits of a small positive number. Node 22 has no `setFloat16`. */
function toHalf(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return (exponent + 14) * 1024 + Math.round((value / 2 ** exponent) * 1024);
}
