import type { FileHandle } from 'node:fs/promises';
import { z } from 'zod';

const MAX_INDEX_BYTES = 10_000_000;
const SLICE_WEIGHTS = 1 << 18;
const WIDTHS = { F32: 4, BF16: 2 } as const;

const floatEntry = z.object({
  dtype: z.enum(['F32', 'BF16']),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int(), z.int()]),
});

export interface StoredTensor {
  name: string;
  shape: number[];
  /** The weights, a multiple of `rowsTogether` rows at a time. */
  read(rowsTogether: number): AsyncGenerator<Float32Array>;
}

/** Lists the floating-point tensors of a safetensors file. The others are index tables, which llama.cpp has no use for. */
export async function listTensors(file: FileHandle): Promise<StoredTensor[]> {
  const indexBytes = Number(new DataView(await readExactly(file, 0, 8)).getBigUint64(0, true));
  if (indexBytes > MAX_INDEX_BYTES) throw new Error('Not a safetensors file');
  const json = Buffer.from(await readExactly(file, 8, indexBytes)).toString();
  return Object.entries(z.record(z.string(), z.unknown()).parse(JSON.parse(json))).flatMap(([name, value]) => {
    const { data: entry } = floatEntry.safeParse(value);
    if (!entry) return [];
    return { name, shape: entry.shape, read: (rows: number) => readSlices(file, 8 + indexBytes, entry, rows) };
  });
}

async function* readSlices(
  file: FileHandle,
  dataStart: number,
  { dtype, shape, data_offsets: [from, to] }: z.infer<typeof floatEntry>,
  rowsTogether: number,
): AsyncGenerator<Float32Array> {
  const group = rowsTogether * (shape.at(-1) ?? 1);
  const step = Math.ceil(SLICE_WEIGHTS / group) * group * WIDTHS[dtype];
  for (let at = from; at < to; at += step) {
    const bytes = await readExactly(file, dataStart + at, Math.min(step, to - at));
    yield dtype === 'F32' ? new Float32Array(bytes) : widen(new Uint16Array(bytes));
  }
}

/** A bfloat16 is the top half of a float32. */
function widen(halves: Uint16Array): Float32Array {
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = (halves[i] ?? 0) << 16;
  return new Float32Array(bits.buffer);
}

async function readExactly(file: FileHandle, position: number, length: number): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  const { bytesRead } = await file.read(bytes, 0, length, position);
  if (bytesRead < length) throw new Error('The safetensors file ends early');
  return bytes.buffer;
}
