import type { ChatHistoryItem, ChatModelFunctions, GbnfJsonSchema } from 'node-llama-cpp';
import type { Backend, Gpu, Placement } from '#shared/api/models.ts';
import type { PackedVector } from './vectors.ts';

export interface ModelFile {
  path: string;
  /** Changes when the file does, so that a replaced file is loaded afresh. */
  identity: string;
  contextTokens: number;
  /** Loading it on the CPU would crash the process. */
  gpuOnly: boolean;
}

export interface EmbeddingFile extends ModelFile {
  dimensions: number;
  chunkTokens: number;
  convention: Convention;
}

/** How a model was trained to be called. */
export interface Convention {
  queryPrefix: string;
  documentPrefix: string;
  /** A special token that must begin every input. */
  startToken?: string;
  /** A special token that must end every input. */
  endToken?: string;
}

export interface Generation {
  model: ModelFile;
  history: ChatHistoryItem[];
  functions?: ChatModelFunctions;
  schema?: GbnfJsonSchema;
  maxTokens: number;
  priority: number;
  /** Someone is waiting for it, so background work makes way. */
  interactive: boolean;
  streams: boolean;
}

export interface Generated {
  text: string;
  calls: { name: string; input: unknown }[];
  stop: 'end' | 'cut-off' | 'window-full';
  promptTokens: number;
  cachedTokens: number;
  outputTokens: number;
}

/** What the model process can be asked, and what it answers. */
export interface Calls {
  detect: { input: null; output: { backend: Backend; gpu: Gpu | null; threads: number } };
  loadEmbedder: { input: EmbeddingFile; output: Placement };
  loadChat: { input: ModelFile; output: Placement };
  time: { input: EmbeddingFile; output: { tokensPerSecond: number } };
  embedQuery: { input: { model: EmbeddingFile; text: string }; output: PackedVector };
  embedDocuments: { input: { model: EmbeddingFile; texts: readonly string[] }; output: PackedVector[][] };
  generate: { input: Generation; output: Generated };
}

export type CallName = keyof Calls;

/** The input of every call. `ticket` comes back on the text that the call streams. */
export interface Job<Name extends CallName = CallName> {
  ticket: number;
  input: Calls[Name]['input'];
}

export type ModelEvent =
  | { type: 'text'; ticket: number; delta: string }
  /** Sent before a backend is touched, so that a crash can be laid at its door. */
  | { type: 'backend'; backend: Backend };

/** Given to the model process as its one argument, in JSON. */
export interface Startup {
  /** The order to try, in place of the one that the machine suggests. */
  backends?: readonly Backend[];
  avoid: readonly Backend[];
  /** Fewer threads than there are cores, for a machine that is busy with other things. */
  threads?: number;
  idleMs: number;
}
