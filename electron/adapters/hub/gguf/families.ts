import { z } from 'zod';
import { bool, float, floats, int, ints, octets, string, strings, type Metadata } from './write.ts';

export const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, unused: 5 } as const;
export const POOLING = { mean: 1, last: 3 } as const;

const sizes = z.object({
  num_hidden_layers: z.int(),
  max_position_embeddings: z.int(),
  hidden_size: z.int(),
  intermediate_size: z.int(),
  num_attention_heads: z.int(),
});
const bertConfig = sizes.extend({
  model_type: z.literal('bert'),
  layer_norm_eps: z.number(),
  type_vocab_size: z.int(),
  vocab_size: z.int(),
});
const llamaConfig = sizes.extend({
  model_type: z.literal('llama'),
  num_key_value_heads: z.int(),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
});
const tokenizerFile = z.object({
  added_tokens: z.array(z.object({ id: z.int(), special: z.boolean() })),
  model: z.object({
    vocab: z.record(z.string(), z.int()),
    merges: z.array(z.union([z.string(), z.array(z.string())])).default([]),
  }),
});
const unigramFile = tokenizerFile.extend({
  normalizer: z.object({ precompiled_charsmap: z.base64() }),
  model: z.object({ unk_id: z.int(), vocab: z.array(z.tuple([z.string(), z.number()])) }),
});
const tokenizerKind = z.object({ model: z.object({ type: z.string().optional() }) });

interface Vocabulary {
  tokens: string[];
  types: number[];
  merges: string[];
}

export interface Family {
  metadata: Metadata;
  /** llama.cpp's name for each part of the model. A part that is not here is left out. */
  parts: Record<string, string>;
  /** Rows in an attention head, where llama.cpp wants those of `attn_q` and `attn_k` interleaved. */
  rotaryRows?: number;
}

/** Reads a model's `config.json`, `tokenizer.json` and `tokenizer_config.json`. */
export function describeFamily(rawConfig: unknown, rawTokenizer: unknown, tokenizerConfig: unknown): Family {
  const config = z.discriminatedUnion('model_type', [bertConfig, llamaConfig]).parse(rawConfig);
  const family =
    config.model_type === 'bert' ? bert(config, rawTokenizer) : llama(config, rawTokenizer, tokenizerConfig);
  const name = config.model_type;
  const metadata = {
    'general.architecture': string(name),
    [`${name}.block_count`]: int(config.num_hidden_layers),
    [`${name}.context_length`]: int(config.max_position_embeddings),
    [`${name}.embedding_length`]: int(config.hidden_size),
    [`${name}.feed_forward_length`]: int(config.intermediate_size),
    [`${name}.attention.head_count`]: int(config.num_attention_heads),
    ...family.metadata,
  };
  return { ...family, metadata };
}

function readVocabulary(raw: unknown): Vocabulary {
  const { model, added_tokens: added } = tokenizerFile.parse(raw);
  const tokens: string[] = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  return {
    tokens,
    types: typesOf(tokens, added),
    merges: model.merges.map((pair) => [pair].flat().join(' ')),
  };
}

function typesOf(tokens: readonly string[], added: z.infer<typeof tokenizerFile>['added_tokens']): number[] {
  const special = new Set(added.filter((token) => token.special).map((token) => token.id));
  return tokens.map((_, id) => TOKEN_TYPES[special.has(id) ? 'control' : 'normal']);
}

function wordPiece(raw: unknown, segments: Metadata): Metadata {
  const { tokens, types } = readVocabulary(raw);
  // llama.cpp marks the start of a word, where WordPiece marks its continuation.
  const respell = (token: string): string => (token.startsWith('##') ? token.slice(2) : `▁${token}`);
  return {
    'tokenizer.ggml.model': string('bert'),
    ...segments,
    'tokenizer.ggml.tokens': strings(
      tokens.map((token, id) => (types[id] === TOKEN_TYPES.control ? token : respell(token))),
    ),
    'tokenizer.ggml.bos_token_id': int(tokens.indexOf('[CLS]')),
    'tokenizer.ggml.seperator_token_id': int(tokens.indexOf('[SEP]')), // llama.cpp's spelling.
    'tokenizer.ggml.unknown_token_id': int(tokens.indexOf('[UNK]')),
    'tokenizer.ggml.padding_token_id': int(tokens.indexOf('[PAD]')),
    'tokenizer.ggml.token_type': ints(types),
  };
}

/** SentencePiece's unigram model, which llama.cpp knows as T5's. */
function unigram(raw: unknown, tableRows: number, segments: Metadata): Metadata {
  const { model, normalizer, added_tokens: added } = unigramFile.parse(raw);
  const tokens = model.vocab.map(([token]) => token);
  const scores = model.vocab.map(([, score]) => score);
  const types = typesOf(tokens, added).with(model.unk_id, TOKEN_TYPES.unknown);
  // The table of weights has a few rows more than there are tokens, and llama.cpp wants a token for each.
  while (tokens.length < tableRows) {
    tokens.push(`[PAD${tokens.length}]`);
    scores.push(0);
    types.push(TOKEN_TYPES.unused);
  }
  return {
    'tokenizer.ggml.model': string('t5'),
    ...segments,
    'tokenizer.ggml.tokens': strings(tokens),
    'tokenizer.ggml.scores': floats(scores),
    'tokenizer.ggml.token_type': ints(types),
    'tokenizer.ggml.precompiled_charsmap': octets(Buffer.from(normalizer.precompiled_charsmap, 'base64')),
    'tokenizer.ggml.add_space_prefix': bool(true),
    'tokenizer.ggml.remove_extra_whitespaces': bool(true),
    'tokenizer.ggml.add_bos_token': bool(true),
    'tokenizer.ggml.bos_token_id': int(tokens.indexOf('<s>')),
    'tokenizer.ggml.eos_token_id': int(tokens.indexOf('</s>')),
    'tokenizer.ggml.unknown_token_id': int(model.unk_id),
    'tokenizer.ggml.padding_token_id': int(tokens.indexOf('<pad>')),
  };
}

/** A change to the keys or their order changes the file, and so the fingerprint of every store's vectors. */
function bert(config: z.infer<typeof bertConfig>, tokenizer: unknown): Family {
  const segments = { 'tokenizer.ggml.token_type_count': int(config.type_vocab_size) };
  const isUnigram = tokenizerKind.parse(tokenizer).model.type === 'Unigram';
  return {
    metadata: {
      'bert.attention.layer_norm_epsilon': float(config.layer_norm_eps),
      'bert.attention.causal': bool(false),
      'bert.pooling_type': int(POOLING.mean),
      ...(isUnigram ? unigram(tokenizer, config.vocab_size, segments) : wordPiece(tokenizer, segments)),
    },
    parts: {
      'embeddings.word_embeddings': 'token_embd',
      'embeddings.position_embeddings': 'position_embd',
      'embeddings.token_type_embeddings': 'token_types',
      'embeddings.LayerNorm': 'token_embd_norm',
      'attention.self.query': 'attn_q',
      'attention.self.key': 'attn_k',
      'attention.self.value': 'attn_v',
      'attention.output.dense': 'attn_output',
      'attention.output.LayerNorm': 'attn_output_norm',
      'intermediate.dense': 'ffn_up',
      'output.dense': 'ffn_down',
      'output.LayerNorm': 'layer_output_norm',
    },
  };
}

function llama(config: z.infer<typeof llamaConfig>, tokenizer: unknown, tokenizerConfig: unknown): Family {
  const { tokens, types, merges } = readVocabulary(tokenizer);
  const rotaryRows = config.hidden_size / config.num_attention_heads;
  return {
    rotaryRows,
    metadata: {
      'llama.attention.head_count_kv': int(config.num_key_value_heads),
      'llama.attention.layer_norm_rms_epsilon': float(config.rms_norm_eps),
      'llama.rope.freq_base': float(config.rope_theta),
      'llama.rope.dimension_count': int(rotaryRows),
      'tokenizer.ggml.model': string('gpt2'),
      'tokenizer.ggml.pre': string('smollm'),
      'tokenizer.ggml.tokens': strings(tokens),
      'tokenizer.ggml.merges': strings(merges),
      'tokenizer.ggml.bos_token_id': int(config.bos_token_id),
      'tokenizer.ggml.eos_token_id': int(config.eos_token_id),
      'tokenizer.ggml.add_bos_token': bool(false),
      'tokenizer.chat_template': string(z.object({ chat_template: z.string() }).parse(tokenizerConfig).chat_template),
      'tokenizer.ggml.token_type': ints(types),
    },
    parts: {
      'model.embed_tokens': 'token_embd',
      'model.norm': 'output_norm',
      input_layernorm: 'attn_norm',
      post_attention_layernorm: 'ffn_norm',
      'self_attn.q_proj': 'attn_q',
      'self_attn.k_proj': 'attn_k',
      'self_attn.v_proj': 'attn_v',
      'self_attn.o_proj': 'attn_output',
      'mlp.gate_proj': 'ffn_gate',
      'mlp.up_proj': 'ffn_up',
      'mlp.down_proj': 'ffn_down',
    },
  };
}
