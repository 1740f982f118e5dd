import { z } from 'zod';
import type { PresetName } from '#shared/providers.ts';

/** `other` is a service that keeps to OpenAI's older rules, and has no page of its own. */
export type Dialect = PresetName | 'other';

const json = z.record(z.string(), z.unknown());
const Call = z.strictObject({
  id: z.string().min(1).max(40),
  type: z.literal('function'),
  function: z.strictObject({ name: z.string(), arguments: z.string() }),
  extra_content: z.strictObject({ google: z.strictObject({ thought_signature: z.string() }) }).optional(),
});
const Content = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('text'), text: z.string().min(1) }),
  z.strictObject({
    type: z.literal('image_url'),
    image_url: z.strictObject({ url: z.string().regex(/^data:image\/(png|jpeg);base64,[\w+/=]+$/) }),
  }),
]);
const Message = z.discriminatedUnion('role', [
  z.strictObject({ role: z.literal('system'), content: z.string() }),
  z.strictObject({ role: z.literal('user'), content: z.union([z.string().min(1), z.array(Content).min(1)]) }),
  z.strictObject({
    role: z.literal('assistant'),
    content: z.string().nullable(),
    tool_calls: z.array(Call).min(1).optional(),
    reasoning_details: z.array(json).optional(),
  }),
  z.strictObject({ role: z.literal('tool'), tool_call_id: z.string(), content: z.string() }),
]);
const Tool = z.strictObject({
  type: z.literal('function'),
  function: z.strictObject({
    name: z.string().regex(/^[\w-]{1,64}$/),
    description: z.string(),
    parameters: z.looseObject({ type: z.literal('object'), properties: json }),
  }),
});

export const Body = z.strictObject({
  model: z.string(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  messages: z.array(Message).min(1),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  reasoning_effort: z.enum(['none', 'low', 'medium', 'high']).optional(),
  tools: z.array(Tool).min(1).optional(),
  response_format: z
    .strictObject({
      type: z.literal('json_schema'),
      json_schema: z.strictObject({ name: z.string(), strict: z.literal(true), schema: json }),
    })
    .optional(),
  provider: z.strictObject({ require_parameters: z.boolean() }).optional(),
});
export type Body = z.infer<typeof Body>;

export const SIGNATURE = 'signed-by-gemini';
export const REASONING = { type: 'reasoning.encrypted', data: 'sealed-by-openrouter' };

function* strictFaults(value: unknown): Generator<string> {
  if (typeof value !== 'object' || value === null) return;
  const node = z
    .object({ type: z.literal('object'), properties: json })
    .loose()
    .safeParse(value).data;
  if (node && node.additionalProperties !== false) yield "'additionalProperties' is required to be false";
  if (node && JSON.stringify(node.required) !== JSON.stringify(Object.keys(node.properties)))
    yield "'required' must include every key in properties";
  if ('oneOf' in value) yield "'oneOf' is not permitted";
  for (const child of Object.values(value)) yield* strictFaults(child);
}

function* orderFaults({ messages }: Body): Generator<string> {
  let open: string[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === 'tool') {
      if (!open.includes(message.tool_call_id)) yield 'A tool message must answer a call in the message before it';
      open = open.filter((id) => id !== message.tool_call_id);
      continue;
    }
    if (open.length > 0) yield `These calls have no answer: ${open.join()}`;
    if (message.role === messages[index - 1]?.role) yield 'Conversation roles must alternate';
    open = message.role === 'assistant' ? (message.tool_calls ?? []).map(({ id }) => id) : [];
  }
  if (messages.at(-1)?.role === 'assistant') yield 'The last message cannot be the assistant’s';
}

function* dialectFaults(body: Body, dialect: Dialect): Generator<string> {
  const said = body.messages.filter((message) => message.role === 'assistant');
  const signatures = said
    .flatMap(({ tool_calls }) => tool_calls?.slice(0, 1) ?? [])
    .map(({ extra_content }) => extra_content?.google.thought_signature);
  if (dialect === 'gemini') {
    if (body.reasoning_effort === 'none') yield 'Thinking cannot be turned off for this model';
    if (signatures.some((one) => one !== SIGNATURE && one !== 'skip_thought_signature_validator'))
      yield 'Function call is missing a thought_signature';
  } else if (signatures.some(Boolean)) yield 'Unknown parameter: extra_content';
  if (dialect === 'openrouter') {
    if (body.response_format && !body.provider?.require_parameters) yield 'The format would have been dropped';
  } else if (body.provider ?? said.some((message) => message.reasoning_details))
    yield 'Unknown parameter of OpenRouter’s';
  if (dialect === 'openai') {
    if (body.max_tokens) yield "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    if (body.tools && body.reasoning_effort !== 'none') yield 'Function tools with reasoning_effort are not supported';
  }
  if (dialect === 'ollama' || dialect === 'lm-studio') {
    if (!body.max_tokens) yield 'The cap would have been ignored';
    if (body.reasoning_effort && body.reasoning_effort !== 'none') yield `"${body.model}" does not support thinking`;
  }
  if (dialect === 'llama-server' && /"maxLength":\d{4}/.test(JSON.stringify([body.tools, body.response_format])))
    yield 'Failed to parse grammar';
}

/** What the real server would refuse, and also what it would pass over in silence. */
export function* objections(body: Body, dialect: Dialect): Generator<string> {
  if (Boolean(body.max_tokens) === Boolean(body.max_completion_tokens)) yield 'Send exactly one cap';
  if (/\\ud[89a-f]/i.test(JSON.stringify(body))) yield 'The body is not valid JSON: a lone surrogate';
  yield* orderFaults(body);
  yield* strictFaults(body.response_format?.json_schema.schema);
  yield* dialectFaults(body, dialect);
}
