import {
  LlamaChat,
  resolveChatWrapper,
  type ChatModelFunctions,
  type GbnfJsonSchema,
  type LLamaChatGenerateResponseOptions,
  type LlamaModel,
} from 'node-llama-cpp';
import type { Placement } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Generated, Generation, ModelFile } from '../protocol.ts';
import type { Backends } from './backends.ts';
import { loadModel } from './load.ts';

/** Qwen3's advice for answers without thinking. Structured replies are for extraction, and stay close to the text. */
const SAMPLING = {
  prose: { temperature: 0.7, topP: 0.8, topK: 20 },
  structured: { temperature: 0.2, topP: 0.8, topK: 20 },
};
/** Named outright: whether their template is recognised depends on who made the file. */
const THINKS_ALOUD = new Set(['qwen3', 'qwen3moe']);
const MIN_REPLY_TOKENS = 64;
/** node-llama-cpp drops old turns, silently, when the window is all but full. */
const WINDOW_MARGIN = 16;
/** A query that arrives during a long prompt waits for one batch. */
const CPU_BATCH_TOKENS = 128;

export interface Chat {
  placement: Placement;
  generate(job: Generation, signal: AbortSignal, onText: (delta: string) => void): Promise<Generated>;
  dispose(): Promise<void>;
}

export function loadChat(backends: Backends, file: ModelFile): Promise<Chat> {
  return loadModel(backends, file, 'chat', async (model, placement) => {
    const context = await model.createContext({
      contextSize: file.contextTokens,
      batchSize: placement.backend === 'cpu' ? CPU_BATCH_TOKENS : undefined,
    });
    const chatWrapper = resolveChatWrapper(model, {
      type: THINKS_ALOUD.has(model.architecture) ? 'qwen' : 'auto',
      customWrapperSettings: { qwen: { thoughts: 'discourage' } },
    });
    const chat = new LlamaChat({ contextSequence: context.getSequence(), chatWrapper });
    return {
      placement,
      generate: (job, signal, onText) => generate(chat, job, signal, onText),
      dispose: () => model.dispose(),
    };
  });
}

async function generate(
  chat: LlamaChat,
  job: Generation,
  signal: AbortSignal,
  onTextChunk: (delta: string) => void,
): Promise<Generated> {
  const { model, sequence } = chat;
  const prompt = chat.chatWrapper
    .generateContextState({ chatHistory: job.history, availableFunctions: job.functions, documentFunctionParams: true })
    .contextText.tokenize(model.tokenizer);
  const room = job.model.contextTokens - prompt.length - WINDOW_MARGIN;
  if (room < Math.min(job.maxTokens, MIN_REPLY_TOKENS)) throw tooLong(prompt.length, job.model.contextTokens);
  const cachedTokens = sequence.compareContextTokens(prompt).firstDifferentIndex;
  const before = sequence.tokenMeter.getState();
  const { response, functionCalls, metadata } = await chat.generateResponse(job.history, {
    signal,
    onTextChunk,
    maxTokens: Math.min(job.maxTokens, room),
    budgets: { thoughtTokens: 0 },
    ...(await constraints(model, job, () => onTextChunk(''))),
  });
  const cutShort = metadata.stopReason === 'maxTokens';
  return {
    text: response,
    calls: cutShort
      ? []
      : (functionCalls ?? []).map(({ functionName, params }) => ({ name: functionName, input: params })),
    stop: cutShort ? (room < job.maxTokens ? 'window-full' : 'cut-off') : 'end',
    promptTokens: prompt.length,
    cachedTokens,
    outputTokens: sequence.tokenMeter.diff(before).usedOutputTokens,
  };
}

type Constraints = LLamaChatGenerateResponseOptions<ChatModelFunctions>;

async function constraints(
  model: LlamaModel,
  { schema, functions }: Generation,
  onCall: () => void,
): Promise<Constraints> {
  if (!schema) return { ...SAMPLING.prose, functions, documentFunctionParams: true, onFunctionCallParamsChunk: onCall };
  const grammar = await model.llama.createGrammarForJsonSchema<GbnfJsonSchema, Record<string, GbnfJsonSchema>>(schema);
  // A penalty on repeats would spoil a verbatim quote.
  return { ...SAMPLING.structured, grammar, repeatPenalty: false };
}

function tooLong(tokens: number, limit: number): ReverieError {
  return new ReverieError(
    'prompt-too-long',
    `This needs ${tokens} tokens and room to reply, and the local model holds ${limit}. Shorten it, or start a new conversation.`,
  );
}
