import { POOLING, TOKEN_TYPES } from './families.ts';
import { bool, float, int, ints, string, strings, writeGguf, type Metadata, type Tensor } from './write.ts';

const SLICE_WEIGHTS = 1 << 18;
const CONTROL_TOKENS = ['<|endoftext|>', '<|im_start|>', '<|im_end|>'];

export interface Qwen3Shape {
  layers: number;
  width: number;
  feedForward: number;
  heads: number;
  keyValueHeads: number;
  headWidth: number;
  /** The id of `<|endoftext|>`, which follows the ordinary tokens. At least 257. */
  endToken: number;
}

/**
 * Writes a Qwen3 embedder whose weights are noise. It costs as much to run as a real one of that shape,
 * so it tells how fast a machine is before anything is downloaded. Gives the number of weights in its layers.
 */
export async function writeRandomQwen3(path: string, shape: Qwen3Shape, seed = 1): Promise<number> {
  const { layers, width, feedForward, heads, keyValueHeads, headWidth, endToken } = shape;
  const layer = Object.entries({
    attn_norm: [width],
    attn_q: [heads * headWidth, width],
    attn_k: [keyValueHeads * headWidth, width],
    attn_v: [keyValueHeads * headWidth, width],
    attn_q_norm: [headWidth],
    attn_k_norm: [headWidth],
    attn_output: [width, heads * headWidth],
    ffn_norm: [width],
    ffn_gate: [feedForward, width],
    ffn_up: [feedForward, width],
    ffn_down: [width, feedForward],
  });
  const next = noise(seed);
  const blocks = Array.from({ length: layers }, (_, index) =>
    layer.map(([part, sides]) => randomTensor(`blk.${index}.${part}`, sides, next)),
  ).flat();
  await writeGguf(path, metadataOf(shape), [
    randomTensor('token_embd', [endToken + CONTROL_TOKENS.length, width], next),
    randomTensor('output_norm', [width], next),
    ...blocks,
  ]);
  return blocks.reduce((sum, { shape: [rows = 1, columns = 1] }) => sum + rows * columns, 0);
}

function randomTensor(name: string, shape: number[], next: () => number): Tensor {
  const [rows = 1, columns] = shape;
  if (columns === undefined) {
    return { name: `${name}.weight`, shape, type: 'f32', slices: () => [new Float32Array(rows).fill(1)] };
  }
  const scale = 2 / Math.sqrt(columns);
  function* slices(count: number): Generator<Float32Array> {
    for (let left = count; left > 0; left -= SLICE_WEIGHTS) {
      const values = new Float32Array(Math.min(left, SLICE_WEIGHTS));
      for (let i = 0; i < values.length; i++) values[i] = next() * scale;
      yield values;
    }
  }
  return { name: `${name}.weight`, shape, type: 'q8', slices: () => slices(rows * columns) };
}

/** A linear congruential sequence between -1 and 1. */
function noise(seed: number): () => number {
  const state = Int32Array.of(seed);
  return () => (state[0] = (Math.imul(state[0] ?? 0, 1_664_525) + 1_013_904_223) | 0) / 2 ** 31;
}

function metadataOf(shape: Qwen3Shape): Metadata {
  const ordinary = [...byteTokens(), 'ab'];
  while (ordinary.length < shape.endToken) ordinary.push(`[PAD${ordinary.length}]`);
  const tokens = [...ordinary, ...CONTROL_TOKENS];
  return {
    'general.architecture': string('qwen3'),
    'qwen3.block_count': int(shape.layers),
    'qwen3.context_length': int(32_768),
    'qwen3.embedding_length': int(shape.width),
    'qwen3.feed_forward_length': int(shape.feedForward),
    'qwen3.attention.head_count': int(shape.heads),
    'qwen3.attention.head_count_kv': int(shape.keyValueHeads),
    'qwen3.attention.key_length': int(shape.headWidth),
    'qwen3.attention.value_length': int(shape.headWidth),
    'qwen3.attention.layer_norm_rms_epsilon': float(1e-6),
    'qwen3.rope.freq_base': float(1e6),
    'qwen3.pooling_type': int(POOLING.last),
    'tokenizer.ggml.model': string('gpt2'),
    'tokenizer.ggml.pre': string('qwen2'),
    'tokenizer.ggml.tokens': strings(tokens),
    'tokenizer.ggml.token_type': ints(tokens.map((_, id) => TOKEN_TYPES[id < shape.endToken ? 'normal' : 'control'])),
    'tokenizer.ggml.merges': strings(['a b']),
    'tokenizer.ggml.bos_token_id': int(shape.endToken),
    'tokenizer.ggml.eos_token_id': int(tokens.indexOf('<|im_end|>')),
    'tokenizer.ggml.add_bos_token': bool(false),
  };
}

/** GPT-2's spelling of the 256 bytes: those that do not print are moved up past U+0100. */
function byteTokens(): string[] {
  let moved = 0x100;
  const prints = (byte: number): boolean => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad);
  return Array.from({ length: 256 }, (_, byte) => String.fromCharCode(prints(byte) ? byte : moved++));
}
