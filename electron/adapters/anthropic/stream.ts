import { z } from 'zod';
import { cutShort } from '../model-servers/index.ts';

// Local servers leave out much of what the SDK's types promise, so events are parsed here and not trusted.
const count = z.number().nonnegative().nullish();
const usage = z.object({
  input_tokens: count,
  cache_creation_input_tokens: count,
  cache_read_input_tokens: count,
  output_tokens: count,
  server_tool_use: z.object({ web_search_requests: count }).nullish(),
});
const words = z.string().optional();
const block = z.looseObject({
  type: z.string(),
  text: words,
  thinking: words,
  signature: words,
  id: words,
  name: words,
  input: z.unknown().optional(),
  citations: z.array(z.unknown()).nullish(),
});
const delta = z.object({
  text: words,
  thinking: words,
  signature: words,
  partial_json: words,
  citation: z.unknown().optional(),
});
const ending = z.object({
  stop_reason: z.string().nullish(),
  stop_details: z.object({ category: z.string().nullish(), explanation: z.string().nullish() }).nullish(),
});
const event = z.discriminatedUnion('type', [
  z.object({ type: z.literal('message_start'), message: z.object({ usage: usage.nullish() }) }),
  z.object({ type: z.literal('content_block_start'), index: z.number(), content_block: block }),
  z.object({ type: z.literal('content_block_delta'), index: z.number(), delta }),
  z.object({ type: z.literal('message_delta'), delta: ending, usage: usage.nullish() }),
  z.object({ type: z.literal('message_stop') }),
]);
const KNOWN_EVENTS = new Set<string>(event.options.map((option) => option.shape.type.value));

export interface StreamedBlock {
  block: z.infer<typeof block>;
  /** A tool's input as it arrived, which is not whole if the reply was cut off. */
  inputJson: string;
}

export interface StreamedMessage {
  blocks: StreamedBlock[];
  ending: z.infer<typeof ending>;
  /** Oldest first. Counts are cumulative, but a later report may omit one. */
  usages: z.infer<typeof usage>[];
}

function extend(streamed: StreamedBlock, change: z.infer<typeof delta>): void {
  for (const field of ['text', 'thinking', 'signature'] as const) {
    const more = change[field];
    if (more !== undefined) streamed.block[field] = (streamed.block[field] ?? '') + more;
  }
  if (change.citation !== undefined) streamed.block.citations = [...(streamed.block.citations ?? []), change.citation];
  streamed.inputJson += change.partial_json ?? '';
}

export async function readStream(
  events: AsyncIterable<{ type: string }>,
  onText: ((delta: string) => void) | undefined,
  onBlock: (type: string) => void,
): Promise<StreamedMessage> {
  const blocks = new Map<number, StreamedBlock>();
  const message: Omit<StreamedMessage, 'blocks'> = { ending: {}, usages: [] };
  let complete = false;

  for await (const raw of events) {
    if (!KNOWN_EVENTS.has(raw.type)) continue;
    const next = event.parse(raw);
    switch (next.type) {
      case 'message_start':
        message.usages.push(next.message.usage ?? {});
        break;
      case 'content_block_start':
        blocks.set(next.index, { block: next.content_block, inputJson: '' });
        onBlock(next.content_block.type);
        if (next.content_block.text) onText?.(next.content_block.text);
        break;
      case 'content_block_delta': {
        const streamed = blocks.get(next.index);
        if (!streamed) throw new SyntaxError(`Block ${String(next.index)} was extended before it began.`);
        extend(streamed, next.delta);
        if (next.delta.text) onText?.(next.delta.text);
        break;
      }
      case 'message_delta':
        message.ending = next.delta;
        message.usages.push(next.usage ?? {});
        break;
      case 'message_stop':
        complete = true;
    }
  }
  // The SDK throws nothing for a stream that ends early or is aborted.
  if (!complete) throw cutShort();
  return { ...message, blocks: [...blocks.values()] };
}
