import { writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { getLlama, readGgufFileInfo } from 'node-llama-cpp';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../testing/gguf.ts';
import { describeEmbeddingFile } from '../../llama/embedder.ts';
import { convertToGguf } from './convert.ts';
import { inspectGguf } from './inspect.ts';

const WIDTH = 32;
const CONFIG = {
  model_type: 'llama',
  num_hidden_layers: 1,
  max_position_embeddings: 64,
  hidden_size: WIDTH,
  intermediate_size: WIDTH,
  num_attention_heads: 8,
  num_key_value_heads: 8,
  rms_norm_eps: 1e-5,
  rope_theta: 1e4,
  bos_token_id: 0,
  eos_token_id: 0,
};

/** One head of four rows, in bfloat16. Each row holds one number: 127 times a power of two. */
function writeSource(folder: string) {
  const rows = Float32Array.from({ length: 4 * WIDTH }, (_, i) => 127 / 2 ** Math.floor(i / WIDTH));
  const halves = Uint16Array.from(new Uint32Array(rows.buffer), (bits) => bits >>> 16);
  const entry = { dtype: 'BF16', shape: [4, WIDTH], data_offsets: [0, halves.byteLength] };
  const index = Buffer.from(JSON.stringify({ 'model.layers.0.self_attn.q_proj.weight': entry }));
  const parts = [Buffer.copyBytesFrom(BigUint64Array.of(BigInt(index.length))), index, Buffer.copyBytesFrom(halves)];
  writeFileSync(join(folder, 'model.safetensors'), Buffer.concat(parts));
  writeFileSync(join(folder, 'config.json'), JSON.stringify(CONFIG));
  writeFileSync(join(folder, 'tokenizer.json'), '{"added_tokens":[],"model":{"vocab":{"é":1,"a":0}}}');
  writeFileSync(join(folder, 'tokenizer_config.json'), '{"chat_template":""}');
}

test('weights are renamed, interleaved and quantised as llama.cpp reads them', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'out.gguf');
  writeSource(folder);
  await convertToGguf(folder, path, () => undefined);

  const { metadata, tensorInfo: [tensor] = [] } = await readGgufFileInfo(path);
  expect(metadata.tokenizer.ggml.tokens).toEqual(['a', 'é']);
  expect(tensor).toMatchObject({ name: 'blk.0.attn_q.weight', dimensions: [WIDTH, 4] });
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4 * 34), 0, 4 * 34, Number(tensor?.fileOffset));
  await file.close();
  const rows = [0, 1, 2, 3].map((row) => [buffer.readUInt16LE(row * 34), buffer.readInt8(row * 34 + 2)]);
  // In half precision: 1, 1/4, 1/2 and 1/8.
  expect(rows).toEqual([0x3c00, 0x3400, 0x3800, 0x3000].map((scale) => [scale, 127]));
});

test('a unigram vocabulary splits words by its scores, and its inputs begin with the mark that BERT expects', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'paraphrase-multilingual.gguf');
  const marks = ['<s>', '<pad>', '</s>', '<unk>'];
  const pieces = Object.entries({ '▁': -2, '▁Köln': -9, '▁Kö': -3, ln: -3, 茶: -4 });
  // The length of a trie of 256 empty nodes, the trie, and an empty list of replacements.
  const unchanging = Buffer.concat([Buffer.copyBytesFrom(Uint32Array.of(1024)), Buffer.alloc(1024 + 1)]);
  const tokenizer = {
    added_tokens: marks.map((_, id) => ({ id, special: true })),
    normalizer: { precompiled_charsmap: unchanging.toString('base64') },
    model: { type: 'Unigram', unk_id: 3, vocab: [...marks.map((mark) => [mark, 0]), ...pieces] },
  };
  const bert = {
    model_type: 'bert',
    max_position_embeddings: 512,
    layer_norm_eps: 1e-12,
    type_vocab_size: 2,
    vocab_size: 12,
  };
  writeSource(folder);
  writeFileSync(join(folder, 'config.json'), JSON.stringify({ ...CONFIG, ...bert }));
  writeFileSync(join(folder, 'tokenizer.json'), JSON.stringify(tokenizer));
  await convertToGguf(folder, path, () => undefined);

  const llama = await getLlama({ build: 'never', maxThreads: 1, gpu: process.platform === 'darwin' && 'auto' });
  const model = await llama.loadModel({ modelPath: path, vocabOnly: true });
  expect(model.tokenize(' Köln  茶x')).toEqual([6, 7, 4, 8, 3]);
  expect(model.fileInfo.metadata.tokenizer.ggml.tokens).toHaveLength(12);
  const { convention, chunkTokens } = describeEmbeddingFile(await inspectGguf(path));
  expect([model.tokenize(convention.startToken ?? '', true), model.tokens.eos, chunkTokens]).toEqual([[0], 2, 126]);
  await llama.dispose();
});
