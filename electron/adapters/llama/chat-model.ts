import { randomUUID } from 'node:crypto';
import type { ChatHistoryItem, ChatModelFunctions, ChatModelResponse } from 'node-llama-cpp';
import { z } from 'zod';
import type { Placement } from '#shared/api/models.ts';
import type {
  LanguageModel,
  ModelMessage,
  ModelReply,
  ModelRequest,
  Part,
  ToolResultPart,
  ToolSpec,
} from '../../engine/ports/language-model.ts';
import type { GgufFile } from '../hub/index.ts';
import { parametersOf, readableBy } from '../model-servers/index.ts';
import { dropPlaceholders, type Shape, tidyJson, toGrammarSchema } from './grammar-schema.ts';
import type { Generated, Generation } from './protocol.ts';
import { isGpuOnly } from './recommend.ts';
import type { ModelSupervisor } from './supervisor.ts';

/** Qwen3 4B needs 1.2 GB for a window of this size, beside its weights. */
const MAX_CONTEXT_TOKENS = 8192;

interface LocalChatModel extends LanguageModel {
  /** Loads the model now, and says where it runs. */
  load(): Promise<Placement>;
}

/** The model is loaded by the first call. */
export function openChatModel(supervisor: ModelSupervisor, name: string, file: GgufFile): LocalChatModel {
  const contextTokens = Math.min(MAX_CONTEXT_TOKENS, file.contextLength);
  const model = { path: file.path, identity: file.identity, contextTokens, gpuOnly: isGpuOnly(file) };
  return {
    load: () => supervisor.call('loadChat', model),
    describe: () => ({ model: name, contextTokens, usdPerMillion: { input: 0, output: 0 }, web: false, local: true }),
    async generate(request, options = {}) {
      const job: Generation = {
        model,
        ...toPrompt({ ...request, messages: readableBy({}, request.messages) }),
        maxTokens: request.maxTokens,
        priority: request.priority ?? 0,
        interactive: request.role === 'chat',
        streams: options.onText !== undefined,
      };
      // An empty piece is part of a tool call.
      const onText = (delta: string): void => (delta === '' ? options.onWork?.() : options.onText?.(delta));
      const generated = await supervisor.call('generate', job, { signal: options.signal, onText });
      return { model: name, ...toReply(generated, request) };
    },
  };
}

/** A grammar rules out tool calls, so a schema wins over tools. */
function toPrompt({
  system,
  messages,
  schema,
  tools = [],
}: ModelRequest): Pick<Generation, 'history' | 'schema' | 'functions'> {
  if (!schema) {
    return { history: toHistory(system, messages), functions: tools.length > 0 ? toFunctions(tools) : undefined };
  }
  const shape = toGrammarSchema(schema);
  // The grammar holds the model to the shape, but does not tell it what the fields mean.
  const instructions = `${system}\n\nReply with JSON of this schema: ${JSON.stringify(shape)}`.trim();
  return { history: toHistory(instructions, messages), schema: shape };
}

/** node-llama-cpp keeps a tool's result inside the model's turn, and carries that turn on. So it ends with the model's. */
export function toHistory(system: string, messages: readonly ModelMessage[]): ChatHistoryItem[] {
  const parts = messages.flatMap(({ content }) => content);
  const results = new Map(parts.filter((part) => part.type === 'tool-result').map((part) => [part.callId, part]));
  const history: ChatHistoryItem[] = system === '' ? [] : [{ type: 'system', text: system }];
  const modelTurn = (): ChatModelResponse => {
    const last = history.at(-1);
    const turn = last?.type === 'model' ? last : { type: 'model' as const, response: [] };
    if (turn !== last) history.push(turn);
    return turn;
  };
  for (const { role, content } of messages) {
    const texts = content.filter((part) => part.type === 'text').map(({ text }) => text);
    if (role === 'assistant') modelTurn().response.push(...content.flatMap((part) => toResponse(part, results)));
    else if (texts.length > 0) history.push({ type: 'user', text: texts.join('\n\n') });
  }
  modelTurn();
  return history;
}

function toResponse(part: Part, results: ReadonlyMap<string, ToolResultPart>): ChatModelResponse['response'] {
  if (part.type === 'text') return [part.text];
  if (part.type !== 'tool-call') return [];
  const { text, isError } = results.get(part.id) ?? { text: 'The tool was not run.', isError: true };
  return [{ type: 'functionCall', name: part.name, params: part.input, result: isError ? { error: text } : text }];
}

function shapeOf(tool: ToolSpec): Shape {
  return tool.jsonSchema ? parametersOf(tool) : tool.input;
}

function toFunctions(tools: readonly ToolSpec[]): ChatModelFunctions {
  return Object.fromEntries(
    tools.map((tool) => [tool.name, { description: tool.description, params: toGrammarSchema(shapeOf(tool)) }]),
  );
}

function toReply(generated: Generated, { schema, tools = [] }: ModelRequest): Omit<ModelReply, 'model'> {
  const { calls, stop, promptTokens, cachedTokens, outputTokens } = generated;
  const text = schema && stop === 'end' ? tidyJson(generated.text, schema) : generated.text;
  const toolCalls = calls.map(({ name, input }): Part => {
    const tool = tools.find((one) => one.name === name);
    const shape = tool ? shapeOf(tool) : z.unknown();
    return { type: 'tool-call', id: `call_${randomUUID()}`, name, input: dropPlaceholders(input ?? {}, shape) };
  });
  return {
    content: text === '' ? toolCalls : [{ type: 'text', text }, ...toolCalls],
    stop: toolCalls.length > 0 ? 'tool-use' : stop,
    usage: { inputTokens: promptTokens, cachedTokens, outputTokens, costUsd: 0 },
  };
}
