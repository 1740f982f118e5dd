import type { OpenAI } from 'openai';
import { isSelfHosted } from '#shared/providers.ts';
import type { ModelInfo, ModelRequest, ToolSpec } from '../../engine/ports/language-model.ts';
import {
  askingForJson,
  jsonSchemaOf,
  LOCAL_THINKING_ROOM,
  mendStrings,
  parametersOf,
  readableBy,
  saysTooLong,
  THINKING_ROOM,
  toStrict,
  withoutBounds,
} from '../model-servers/index.ts';
import type { Connection } from './connection.ts';
import { complaintIn } from './errors.ts';
import { toMessages } from './messages.ts';

export type Params = OpenAI.ChatCompletionCreateParamsStreaming;

/** What a model has shown, by refusing a request, that it wants otherwise. */
export type Quirk =
  | 'always-thinks'
  | 'no-effort'
  | 'tools-without-thinking'
  | 'new-cap'
  | 'no-thinking-room'
  | 'no-usage'
  | 'no-format'
  | 'no-tools';

export interface Target extends Connection {
  info: ModelInfo;
}

/** The first that fits is tried: what the refusal says, and what the request must have had for that to be the cause. */
const SIGNS: readonly [Quirk, RegExp, (sent: Params) => unknown][] = [
  ['always-thinks', /reasoning|think/i, (sent) => sent.reasoning_effort === 'none'],
  ['tools-without-thinking', /reasoning_effort/i, (sent) => sent.tools],
  ['no-effort', /reasoning|think/i, (sent) => sent.reasoning_effort],
  ['new-cap', /use .?max_completion_tokens/i, (sent) => !sent.max_completion_tokens],
  ['no-thinking-room', /max_(completion_)?tokens/i, () => true],
  ['no-usage', /stream_options/i, (sent) => sent.stream_options],
  ['no-format', /response_format|json_schema|requested parameters/i, (sent) => sent.response_format],
  ['no-tools', /support tool|enable-auto-tool-choice|--jinja/i, (sent) => sent.tools],
];

/** What to do otherwise after this error, if it is one that another request would avoid. */
export function quirkBehind(error: unknown, sent: Params, known: ReadonlySet<Quirk>): Quirk | undefined {
  const { status = 0, message = '' } = complaintIn(error) ?? {};
  if (![400, 404, 422, 500].includes(status) || (saysTooLong(message) && !message.includes('max_tokens'))) return;
  return SIGNS.find(([quirk, says, had]) => !known.has(quirk) && says.test(message) && had(sent))?.[0];
}

function effortOf(
  { effort }: ModelRequest,
  { preset }: Target,
  withTools: boolean,
  quirks: ReadonlySet<Quirk>,
): Params['reasoning_effort'] {
  // A local model may spend its whole reply on thinking, and OpenAI's newer ones take tools here only with it off.
  const off = isSelfHosted(preset) || (withTools && (preset === 'openai' || quirks.has('tools-without-thinking')));
  if (off) return quirks.has('always-thinks') ? undefined : 'none';
  return (preset === 'openai' || preset === 'gemini') && !quirks.has('no-effort') ? effort : undefined;
}

function capOf({ maxTokens, effort = 'medium' }: ModelRequest, { info }: Target, quirks: ReadonlySet<Quirk>): number {
  const room = info.local ? LOCAL_THINKING_ROOM : Math.min(THINKING_ROOM[effort], info.contextTokens / 8);
  return Math.ceil(maxTokens + (quirks.has('no-thinking-room') ? 0 : room));
}

function toTool(tool: ToolSpec, { preset }: Target): OpenAI.ChatCompletionFunctionTool {
  const parameters = preset === 'openai' ? parametersOf(tool) : withoutBounds(parametersOf(tool));
  return { type: 'function', function: { name: tool.name, description: tool.description, parameters } };
}

export function readerId({ baseUrl, info }: Target): string {
  return `${new URL(baseUrl).host} ${info.model}`;
}

export function toParams(request: ModelRequest, target: Target, quirks: ReadonlySet<Quirk>): Params {
  const { system, schema, tools = [] } = request;
  const { preset, info } = target;
  const withTools = tools.length > 0 && !quirks.has('no-tools');
  const reader = { id: readerId(target), tools: withTools, signsCalls: preset === 'gemini' };
  const format = schema &&
    !quirks.has('no-format') && { name: 'reply', strict: true, schema: toStrict(jsonSchemaOf(schema)) };
  const params = structuredClone<Params>({
    model: info.model,
    stream: true,
    messages: toMessages(schema ? askingForJson(system, schema) : system, readableBy(info, request.messages), reader),
    // Never both: OpenAI's reasoning models refuse the old name, and Ollama ignores the new.
    [preset === 'openai' || quirks.has('new-cap') ? 'max_completion_tokens' : 'max_tokens']: capOf(
      request,
      target,
      quirks,
    ),
    reasoning_effort: effortOf(request, target, withTools, quirks),
    ...(!quirks.has('no-usage') && { stream_options: { include_usage: true } }),
    ...(withTools && { tools: tools.map((tool) => toTool(tool, target)) }),
    ...(format && { response_format: { type: 'json_schema', json_schema: format } }),
    // Otherwise OpenRouter may choose a host that drops the format.
    ...(format && preset === 'openrouter' && { provider: { require_parameters: true } }),
  });
  mendStrings(params);
  return params;
}
