import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import type { Placement } from '#shared/api/models.ts';
import type { Calibration, Embedder } from '../../engine/ports/embedder.ts';
import type { GgufFile } from '../hub/index.ts';
import { calibrate } from './calibrate.ts';
import type { Convention, EmbeddingFile } from './protocol.ts';
import { isGpuOnly } from './recommend.ts';
import type { ModelSupervisor } from './supervisor.ts';
import { unpack } from './vectors.ts';

const MAX_DIMENSIONS = 1024;
const CONTEXT_TOKENS = 512;
/** What MiniLM was trained on, less its two marks. It also bounds how long a query waits. */
const CHUNK_TOKENS = 254;
/** The paraphrase models were trained on half of that. */
const PARAPHRASE = { name: /paraphrase-multilingual/i, chunkTokens: 126 };

export interface LocalEmbedder extends Embedder {
  /** Loads the model now, and says where it runs. */
  load(): Promise<Placement>;
  calibrate(): Promise<Calibration>;
}

export function describeEmbeddingFile(file: GgufFile): EmbeddingFile {
  const contextTokens = Math.min(CONTEXT_TOKENS, file.contextLength);
  const trainedTokens = PARAPHRASE.name.test(namesOf(file)) ? PARAPHRASE.chunkTokens : CHUNK_TOKENS;
  return {
    path: file.path,
    identity: file.identity,
    contextTokens,
    gpuOnly: isGpuOnly(file),
    // The other half is room for the prefix.
    chunkTokens: Math.min(trainedTokens, Math.floor(contextTokens / 2)),
    dimensions: Math.min(MAX_DIMENSIONS, file.embeddingLength),
    convention: conventionFor(file),
  };
}

/** The model is loaded by the first call that needs it. */
export function openEmbedder(supervisor: ModelSupervisor, name: string, file: GgufFile): LocalEmbedder {
  const model = describeEmbeddingFile(file);
  const { identity, dimensions, chunkTokens, convention } = model;
  const recipe = JSON.stringify([identity, dimensions, chunkTokens, convention]);
  let calibration: Calibration | undefined;
  let measuring: Promise<Calibration> | undefined;
  const embedder: LocalEmbedder = {
    name,
    dimensions,
    fingerprint: createHash('sha256').update(recipe).digest('hex').slice(0, 16),
    load: () => supervisor.call('loadEmbedder', model),
    embedQuery: (text) => supervisor.call('embedQuery', { model, text }).then(unpack),
    embedDocuments: async (texts, signal) => {
      const documents = texts.length === 0 ? [] : await supervisor.call('embedDocuments', { model, texts }, { signal });
      return documents.map((chunks) => chunks.map(unpack));
    },
    calibrate: async () =>
      (calibration ??= await (measuring ??= calibrate(embedder).finally(() => (measuring = undefined)))),
  };
  return embedder;
}

const RECALL_TASK = 'Given a question or a remark, retrieve the messages and notes that bear on it';

/** Families that share an architecture, and so are known by name. Only E5's prefixes have been tried on their model. */
const NAMED: readonly (readonly [RegExp, Convention])[] = [
  [/nomic-embed/i, { queryPrefix: 'search_query: ', documentPrefix: 'search_document: ' }],
  [/embedding-?gemma/i, { queryPrefix: 'task: search result | query: ', documentPrefix: 'title: none | text: ' }],
  [/\be5-(small|base|large)/i, { queryPrefix: 'query: ', documentPrefix: 'passage: ' }],
  [
    /bge-\w+-en|mxbai-embed/i,
    { queryPrefix: 'Represent this sentence for searching relevant passages: ', documentPrefix: '' },
  ],
];

export function qwen3Instruction(task: string): string {
  return `Instruct: ${task}\nQuery:`;
}

function conventionFor(file: GgufFile): Convention {
  if (file.architecture === 'qwen3') {
    // Qwen3 pools its last token, which must be this one (151643) whether or not the file asks for it.
    return { queryPrefix: qwen3Instruction(RECALL_TASK), documentPrefix: '', endToken: '<|endoftext|>' };
  }
  const prefixes = NAMED.find(([pattern]) => pattern.test(namesOf(file)))?.[1] ?? {
    queryPrefix: '',
    documentPrefix: '',
  };
  // node-llama-cpp never begins a unigram vocabulary's input with its mark, which a BERT was trained with.
  return file.architecture === 'bert' && file.tokenizer === 't5' ? { ...prefixes, startToken: '<s>' } : prefixes;
}

function namesOf({ title, path }: GgufFile): string {
  return `${title.replaceAll(' ', '-')} ${basename(path)}`;
}
