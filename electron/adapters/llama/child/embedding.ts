import type { LlamaModel, Token } from 'node-llama-cpp';
import type { Placement } from '#shared/api/models.ts';
import { damagedModel } from '../../hub/gguf/inspect.ts';
import type { EmbeddingFile } from '../protocol.ts';
import { toUnit } from '../vectors.ts';
import type { Backends } from './backends.ts';
import { chunksOf } from './chunks.ts';
import { type Lane, openLanes } from './lanes.ts';
import { loadModel } from './load.ts';
import { PriorityPool } from './queues.ts';

const RANK = { backlog: 0, query: 1 } as const;

export function loadEmbedding(backends: Backends, file: EmbeddingFile): Promise<Embedding> {
  return loadModel(backends, file, 'embedding', async (model, placement) => {
    const lanes = await openLanes(model, placement, file.contextTokens);
    const embedding = new Embedding(file, model, placement, lanes);
    await embedding.query('');
    return embedding;
  });
}

/** A loaded embedding model. Its lanes are lent for one chunk at a time, so a query never waits for more. */
class Embedding {
  readonly placement: Placement;
  readonly #file: EmbeddingFile;
  readonly #model: LlamaModel;
  readonly #laneCount: number;
  readonly #lanes: PriorityPool<Lane>;
  readonly #start: Token[];
  readonly #end: Token[];

  constructor(file: EmbeddingFile, model: LlamaModel, placement: Placement, lanes: Lane[]) {
    this.placement = placement;
    this.#file = file;
    this.#model = model;
    this.#laneCount = lanes.length;
    this.#lanes = new PriorityPool(lanes);
    this.#start = model.tokenize(file.convention.startToken ?? '', true);
    this.#end = model.tokenize(file.convention.endToken ?? '', true);
  }

  /** A query of several chunks is their mean. A blank one still has a vector, that of a full stop. */
  async query(text: string): Promise<Float32Array> {
    const { queryPrefix } = this.#file.convention;
    const chunks = [...this.#chunks(queryPrefix, text)];
    const sum = new Float32Array(this.#file.dimensions);
    for (const tokens of chunks.length > 0 ? chunks : this.#chunks(queryPrefix, '.')) {
      const vector = await this.#embed(tokens, RANK.query);
      vector.forEach((value, index) => (sum[index] = (sum[index] ?? 0) + value));
    }
    return this.#unit(sum);
  }

  /** `mayGoOn` is awaited before each chunk: it can hold the work up, or throw to end it. */
  async documents(texts: readonly string[], mayGoOn: () => Promise<void>): Promise<Float32Array[][]> {
    const jobs = texts.map((text) => ({ text, vectors: new Array<Float32Array>() }));
    const queue = jobs.values().flatMap(({ text, vectors }) => {
      const chunks = this.#chunks(this.#file.convention.documentPrefix, text);
      return chunks.map((tokens, index) => ({ tokens, vectors, index }));
    });
    const drain = async (): Promise<void> => {
      for (const { tokens, vectors, index } of queue) {
        await mayGoOn();
        vectors[index] = await this.#embed(tokens, RANK.backlog);
      }
    };
    await Promise.all(Array.from({ length: this.#laneCount }, drain));
    return jobs.map(({ vectors }) => vectors);
  }

  countTokens(text: string): number {
    return this.#model.tokenize(text).length + this.#end.length;
  }

  dispose(): Promise<void> {
    return this.#model.dispose();
  }

  *#chunks(prefix: string, text: string): Generator<Token[]> {
    const tokenise = (piece: string): Token[] => this.#model.tokenize(piece);
    const { chunkTokens } = this.#file;
    // Tokens can merge across the end of the prefix, so a text that fits is tokenised with it, as in training.
    const together = prefix !== '' && text.trim() !== '' && text.length <= chunkTokens ? tokenise(prefix + text) : [];
    if (together.length > 0 && together.length <= chunkTokens) {
      yield together;
      return;
    }
    for (const chunk of chunksOf(text, tokenise, chunkTokens)) yield [...tokenise(prefix), ...chunk];
  }

  /** One text at a time, since node-llama-cpp gives the vector of only a batch's first sequence. */
  async #embed(tokens: Token[], rank: number): Promise<Float32Array> {
    return this.#unit(await this.#lanes.take(rank, (lane) => lane([...this.#start, ...tokens, ...this.#end])));
  }

  #unit(values: ArrayLike<number>): Float32Array {
    const vector = toUnit(values, this.#file.dimensions);
    if (!vector) throw damagedModel(this.#file.path);
    return vector;
  }
}

/** About as many tokens as a message, in a vocabulary of single bytes. */
const SAMPLE = 'How quickly does this machine read text?';
const TEXTS_PER_ROUND = 4;
const MAX_ROUNDS = 5;
const ENOUGH_MS = 1000;

/** The best of a few rounds, since other work can only slow one down. */
export async function timeEmbedding(backends: Backends, file: EmbeddingFile): Promise<{ tokensPerSecond: number }> {
  const embedding = await loadEmbedding(backends, file);
  try {
    const texts = new Array<string>(TEXTS_PER_ROUND).fill(SAMPLE);
    const deadline = performance.now() + ENOUGH_MS;
    let bestMs = Infinity;
    for (let round = 0; round < MAX_ROUNDS && performance.now() < deadline; round++) {
      const start = performance.now();
      await embedding.documents(texts, () => Promise.resolve());
      bestMs = Math.min(bestMs, performance.now() - start);
    }
    return { tokensPerSecond: (embedding.countTokens(SAMPLE) * texts.length * 1000) / bestMs };
  } finally {
    await embedding.dispose();
  }
}
