import type { Anthropic } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import type { ModelRequest, ToolSpec } from '../../engine/ports/language-model.ts';
import {
  askingForJson,
  jsonSchemaOf,
  LOCAL_THINKING_ROOM,
  mendStrings,
  parametersOf,
  THINKING_ROOM,
  withoutBounds,
} from '../model-servers/index.ts';
import type { ModelProfile } from './catalogue.ts';
import { CACHE_MARK, isBlank, toTurns, withoutClaudesOwn } from './messages.ts';

const WEB_USES_PER_CALL = 5;
const TOKENS_PER_FETCHED_PAGE = 20_000;

function toTool(tool: ToolSpec, { local }: ModelProfile): Anthropic.Tool {
  const schema = local ? withoutBounds(parametersOf(tool)) : parametersOf(tool);
  return { name: tool.name, description: tool.description, input_schema: { ...schema, type: 'object' } };
}

function webTools({ adaptive }: ModelProfile): Anthropic.ToolUnion[] {
  const search = { name: 'web_search', max_uses: WEB_USES_PER_CALL } as const;
  const fetch = {
    name: 'web_fetch',
    max_uses: WEB_USES_PER_CALL,
    max_content_tokens: TOKENS_PER_FETCHED_PAGE,
  } as const;
  if (!adaptive) {
    return [
      { ...search, type: 'web_search_20250305' },
      { ...fetch, type: 'web_fetch_20250910' },
    ];
  }
  // Unless they are called directly, these run inside code execution, whose container would have to be kept.
  return [
    { ...search, type: 'web_search_20260318', allowed_callers: ['direct'] },
    { ...fetch, type: 'web_fetch_20260318', allowed_callers: ['direct'] },
  ];
}

function toolsOf(request: ModelRequest, profile: ModelProfile): Anthropic.ToolUnion[] | undefined {
  const own = (request.tools ?? []).map((tool) => toTool(tool, profile));
  const tools = request.web === true && !profile.local ? [...own, ...webTools(profile)] : own;
  if (tools.length === 0) return undefined;
  if (profile.local) return tools;
  return tools.map((tool) => (tool === tools.at(-1) ? { ...tool, cache_control: CACHE_MARK } : tool));
}

function systemOf({ system, schema }: ModelRequest, { local }: ModelProfile): Anthropic.TextBlockParam[] | undefined {
  const text = local && schema ? askingForJson(system, schema) : system;
  if (isBlank(text)) return undefined;
  return [{ type: 'text', text, cache_control: local ? undefined : CACHE_MARK }];
}

function outputConfigOf({ schema, effort }: ModelRequest, profile: ModelProfile): Anthropic.OutputConfig | undefined {
  const config: Anthropic.OutputConfig = {};
  if (effort && profile.adaptive) config.effort = effort;
  if (schema) config.format = { type: 'json_schema', schema: transformJSONSchema(jsonSchemaOf(schema)) };
  return Object.keys(config).length > 0 ? config : undefined;
}

function thinkingRoom({ effort = 'high' }: ModelRequest, { local, adaptive }: ModelProfile): number {
  if (local) return LOCAL_THINKING_ROOM;
  return adaptive ? THINKING_ROOM[effort] : 0;
}

export function toParams(
  request: ModelRequest,
  model: string,
  profile: ModelProfile,
): Anthropic.MessageCreateParamsStreaming {
  const params = structuredClone<Anthropic.MessageCreateParamsStreaming>({
    model,
    stream: true,
    max_tokens: Math.min(Math.ceil(request.maxTokens) + thinkingRoom(request, profile), profile.outputTokens),
    tools: toolsOf(request, profile),
    system: systemOf(request, profile),
    messages: toTurns(profile.local ? withoutClaudesOwn(request.messages) : request.messages, {
      cache: !profile.local,
    }),
    output_config: outputConfigOf(request, profile),
  });
  mendStrings(params);
  return params;
}
