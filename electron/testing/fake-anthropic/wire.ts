import { createHash } from 'node:crypto';
import { z } from 'zod';

const mark = z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() }).nullish();
const json = z.record(z.string(), z.unknown());
const id = z.string().regex(/^[\w-]+$/);
const text = z.strictObject({
  type: z.literal('text'),
  text: z.string(),
  citations: z.array(json).nullish(),
  cache_control: mark,
});
const call = { id, name: z.string(), input: json, caller: json.optional(), cache_control: mark };
const serverResult = { tool_use_id: id, content: z.unknown(), caller: json.optional(), cache_control: mark };

const block = z.discriminatedUnion('type', [
  text,
  z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string() }),
  z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() }),
  z.strictObject({ type: z.literal('tool_use'), ...call }),
  z.strictObject({ type: z.literal('server_tool_use'), ...call }),
  z.strictObject({
    type: z.literal('tool_result'),
    tool_use_id: id,
    content: z.union([z.string(), z.array(text)]).optional(),
    is_error: z.boolean().optional(),
    cache_control: mark,
  }),
  z.strictObject({ type: z.literal('web_search_tool_result'), ...serverResult }),
  z.strictObject({ type: z.literal('web_fetch_tool_result'), ...serverResult }),
  z.strictObject({
    type: z.literal('image'),
    source: z.strictObject({
      type: z.literal('base64'),
      media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']),
      data: z.base64(),
    }),
    cache_control: mark,
  }),
  z.strictObject({ type: z.literal('document'), source: json, title: z.string().nullish(), cache_control: mark }),
]);

const asTextBlocks = (value: unknown): unknown => (typeof value === 'string' ? [{ type: 'text', text: value }] : value);

const ownTool = z.strictObject({
  type: z.literal('custom').optional(),
  name: z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/),
  description: z.string().optional(),
  input_schema: z.looseObject({ type: z.literal('object') }),
  strict: z.boolean().optional(),
  cache_control: mark,
});
const webTool = z.strictObject({
  type: z.enum(['web_search_20260318', 'web_search_20250305', 'web_fetch_20260318', 'web_fetch_20250910']),
  name: z.enum(['web_search', 'web_fetch']),
  max_uses: z.number().optional(),
  max_content_tokens: z.number().optional(),
  allowed_callers: z.array(z.string()).optional(),
  allowed_domains: z.array(z.string()).optional(),
  blocked_domains: z.array(z.string()).optional(),
  cache_control: mark,
});

/** Strict throughout, which is what refuses `temperature`, `top_p`, `top_k` and a cache mark on thinking. */
export const requestBody = z.strictObject({
  model: z.string(),
  max_tokens: z.int().nonnegative(),
  system: z.preprocess(asTextBlocks, z.array(text)).default([]),
  messages: z
    .array(
      z.strictObject({
        role: z.enum(['user', 'assistant', 'system']),
        content: z.preprocess(asTextBlocks, z.array(block)),
      }),
    )
    .min(1),
  tools: z.array(z.discriminatedUnion('type', [ownTool, webTool])).default([]),
  tool_choice: z.looseObject({ type: z.enum(['auto', 'any', 'tool', 'none']) }).optional(),
  thinking: z.looseObject({ type: z.enum(['adaptive', 'disabled', 'enabled', 'between_tools']) }).optional(),
  output_config: z
    .strictObject({
      effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional(),
      format: z.strictObject({ type: z.literal('json_schema'), schema: json }).optional(),
    })
    .optional(),
  stop_sequences: z.array(z.string()).optional(),
  metadata: json.optional(),
  stream: z.boolean().optional(),
  cache_control: mark,
});

export type Body = z.infer<typeof requestBody>;
export type Block = z.infer<typeof block>;
export type Turn = Body['messages'][number];

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The messages as the service sees them, with neighbours of one role merged. */
export function turnsOf({ messages }: Body): Turn[] {
  const turns: Turn[] = [];
  for (const { role, content } of messages) {
    const previous = turns.at(-1);
    if (previous?.role === role) previous.content.push(...content);
    else turns.push({ role, content: [...content] });
  }
  return turns;
}

export function blocksOf({ messages }: Body): Block[] {
  return messages.flatMap((message) => message.content);
}

const SAYS_NOTHING = new Set(['cache_control', 'caller']);

/** A hash of what a value says, whatever the order of its keys and wherever its cache marks are. */
export function digest(value: unknown): string {
  const canonical = JSON.stringify(value, (_key, child: unknown) => {
    if (!isRecord(child)) return child;
    const entries = Object.entries(child).filter(([key, field]) => !SAYS_NOTHING.has(key) && field !== null);
    return Object.fromEntries(entries.toSorted(([a], [b]) => (a < b ? -1 : 1)));
  });
  return createHash('sha256').update(canonical).digest('hex').slice(0, 24);
}

export function countTokens(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}
