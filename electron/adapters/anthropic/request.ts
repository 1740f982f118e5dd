import type { Anthropic } from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import { z } from 'zod';
import type { ModelRequest, ToolSpec } from '../../engine/ports/language-model.ts';
import type { ModelProfile } from './catalogue.ts';
import { CACHE_MARK, isBlank, toTurns } from './messages.ts';

/** Thinking counts towards `max_tokens`. Room that goes unused costs nothing. */
const THINKING_ROOM = { low: 4000, medium: 16_000, high: 32_000 } as const;
/** A local model may think aloud though it is told not to, but it may also ramble until it is stopped. */
const LOCAL_THINKING_ROOM = 1024;
const WEB_USES_PER_CALL = 5;
const TOKENS_PER_FETCHED_PAGE = 20_000;

function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const json = z.toJSONSchema(schema, { io: 'input' });
  delete json.$schema;
  return json;
}

function toTool({ name, description, input, jsonSchema }: ToolSpec): Anthropic.Tool {
  return { name, description, input_schema: { ...(jsonSchema ?? jsonSchemaOf(input)), type: 'object' } };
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
  const own = (request.tools ?? []).map(toTool);
  const tools = request.web === true && !profile.local ? [...own, ...webTools(profile)] : own;
  if (tools.length === 0) return undefined;
  if (profile.local) return tools;
  return tools.map((tool) => (tool === tools.at(-1) ? { ...tool, cache_control: CACHE_MARK } : tool));
}

function systemOf({ system, schema }: ModelRequest, { local }: ModelProfile): Anthropic.TextBlockParam[] | undefined {
  // A local server may ignore the output format.
  const text =
    local && schema
      ? `${system}\n\nReply with JSON alone, matching this JSON Schema:\n${JSON.stringify(jsonSchemaOf(schema))}`
      : system;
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

/** Text that was cut inside an emoji has a lone surrogate, for which the API refuses the whole request. */
function mendStrings(value: object): void {
  const entries: [string, unknown][] = Object.entries(value);
  for (const [key, child] of entries) {
    if (typeof child === 'string') Reflect.set(value, key, child.toWellFormed());
    else if (typeof child === 'object' && child !== null) mendStrings(child);
  }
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
    messages: toTurns(request.messages, { cache: !profile.local }),
    output_config: outputConfigOf(request, profile),
  });
  mendStrings(params);
  return params;
}
