import { open, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { describeFamily, type Family } from './families.ts';
import { listTensors, type StoredTensor } from './safetensors.ts';
import { writeGguf, type Tensor } from './write.ts';

export const DESCRIPTION_FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
export const WEIGHTS_FILE = 'model.safetensors';

const TENSOR_NAME = /^(?:\w+\.layers?\.(\d+)\.)?(.+)\.(\w+)$/;
const UNQUANTISED_PARTS = new Set(['position_embd', 'token_types']);
const ROTATED_PARTS = new Set(['attn_q', 'attn_k']);

/**
 * Turns a downloaded BERT embedder or SmolLM-style chat model into a Q8_0 GGUF file.
 * It works a slice at a time between reads and writes, so the thread stays free. Throw from `onProgress` to stop it.
 */
export async function convertToGguf(
  folder: string,
  destination: string,
  onProgress: (doneBytes: number, totalBytes: number) => void,
): Promise<void> {
  const readJson = async (name: string): Promise<unknown> => JSON.parse(await readFile(join(folder, name), 'utf8'));
  const [config, tokenizer, tokenizerConfig] = await Promise.all(DESCRIPTION_FILES.map(readJson));
  const family = describeFamily(config, tokenizer, tokenizerConfig);
  const { size } = await stat(join(folder, WEIGHTS_FILE));
  const file = await open(join(folder, WEIGHTS_FILE));
  try {
    const stored = await listTensors(file);
    const total = stored.reduce((sum, { shape }) => sum + shape.reduce((product, side) => product * side, 1), 0);
    let done = 0;
    const onWeights = (count: number): void => {
      onProgress(Math.round(((done += count) / total) * size), size);
    };
    const tensors = stored.flatMap((tensor) => translate(tensor, family, onWeights) ?? []);
    await writeGguf(destination, family.metadata, tensors);
  } finally {
    await file.close();
  }
}

function translate(tensor: StoredTensor, family: Family, onWeights: (count: number) => void): Tensor | undefined {
  const [, layer, source = '', suffix = ''] = TENSOR_NAME.exec(tensor.name) ?? [];
  const part = family.parts[source];
  if (part === undefined) return undefined;
  const { shape } = tensor;
  const headRows = ROTATED_PARTS.has(part) ? family.rotaryRows : undefined;
  return {
    name: `${layer === undefined ? '' : `blk.${layer}.`}${part}.${suffix}`,
    shape,
    type: shape.length === 1 || UNQUANTISED_PARTS.has(part) ? 'f32' : 'q8',
    async *slices() {
      for await (const values of tensor.read(headRows ?? 1)) {
        onWeights(values.length);
        yield headRows === undefined ? values : interleave(values, headRows, shape.at(-1) ?? 1);
      }
    },
  };
}

/** llama.cpp rotates neighbouring rows of a head; the source rotates row i with row i + half. */
function interleave(values: Float32Array, headRows: number, width: number): Float32Array {
  const out = new Float32Array(values.length);
  for (let row = 0; row < values.length / width; row++) {
    const i = row % headRows;
    const from = row - i + (i >> 1) + (i % 2) * (headRows / 2);
    out.set(values.subarray(from * width, (from + 1) * width), row * width);
  }
  return out;
}
