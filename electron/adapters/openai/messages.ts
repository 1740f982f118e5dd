import { createHash } from 'node:crypto';
import type { OpenAI } from 'openai';
import { z } from 'zod';
import type { ModelMessage, Part, ToolCallPart, ToolResultPart } from '../../engine/ports/language-model.ts';

type Message = OpenAI.ChatCompletionMessageParam;

/** What a reply came with, which must go back untouched to the model that wrote it, and to no other. */
export const Replay = z.object({
  type: z.literal('chat-completion'),
  from: z.string(),
  /** OpenRouter's. */
  reasoningDetails: z.array(z.unknown()),
  /** Gemini's `extra_content`, by the id of its call. */
  extras: z.record(z.string(), z.unknown()),
});
export type Replay = z.infer<typeof Replay>;

export interface Reader {
  /** Its address and its model, as in `Replay.from`. */
  id: string;
  tools: boolean;
  /** It refuses a call that has no signature of its thinking. */
  signsCalls: boolean;
}

const UNSIGNED = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** Other brains make ids that are too long for OpenAI. */
function safeId(id: string): string {
  return /^[\w-]{1,40}$/.test(id) ? id : `call_${createHash('sha256').update(id).digest('hex').slice(0, 24)}`;
}

function textOf(parts: Part[], between: string): string {
  return parts.flatMap((part) => (part.type === 'text' && part.text.trim() !== '' ? part.text : [])).join(between);
}

function resultText({ text, isError }: ToolResultPart): string {
  return `${isError ? 'Error: ' : ''}${text.trim() === '' ? '(no output)' : text}`;
}

/** For a model that has no tools, and takes over from one that had. */
function inWords(part: Part): Part {
  if (part.type === 'tool-call') return { type: 'text', text: `(I used ${part.name}: ${JSON.stringify(part.input)})` };
  return part.type === 'tool-result' ? { type: 'text', text: `(The tool said: ${resultText(part)})` } : part;
}

function fromAssistant(parts: Part[], reader: Reader): Message[] {
  const replay = parts
    .map((part) => (part.type === 'opaque' ? Replay.safeParse(part.payload).data : undefined))
    .find((one) => one?.from === reader.id);
  const toCall = ({ id, name, input }: ToolCallPart): OpenAI.ChatCompletionMessageFunctionToolCall => {
    const extra = replay?.extras[id] ?? (reader.signsCalls && !replay ? UNSIGNED : undefined);
    const call = { name, arguments: JSON.stringify(input ?? {}) };
    return { id: safeId(id), type: 'function', function: call, ...(extra !== undefined && { extra_content: extra }) };
  };
  const calls = parts.filter((part) => part.type === 'tool-call').map(toCall);
  return [
    {
      role: 'assistant',
      content: textOf(parts, '\n\n'),
      ...(calls.length > 0 && { tool_calls: calls }),
      ...(replay?.reasoningDetails.length ? { reasoning_details: replay.reasoningDetails } : {}),
    },
  ];
}

function toContent(part: Part): OpenAI.ChatCompletionContentPart[] {
  if (part.type === 'text') return part.text.trim() === '' ? [] : [{ type: 'text', text: part.text }];
  if (part.type !== 'image') return [];
  return [{ type: 'image_url', image_url: { url: `data:${part.mediaType};base64,${part.base64}` } }];
}

function fromUser(parts: Part[]): Message[] {
  const results = parts
    .filter((part) => part.type === 'tool-result')
    .map((part): Message => ({ role: 'tool', tool_call_id: safeId(part.callId), content: resultText(part) }));
  // A plain string where it will do, since not every chat template reads a list.
  const content = parts.some(({ type }) => type === 'image') ? parts.flatMap(toContent) : textOf(parts, '\n\n');
  if (content === '' && results.length > 0) return results;
  return [...results, { role: 'user', content: content === '' ? '(empty message)' : content }];
}

function saysNothing({ role, content }: ModelMessage): boolean {
  return role === 'assistant' && textOf(content, '') === '' && !content.some(({ type }) => type === 'tool-call');
}

/** Chat templates want the roles to take turns, from the user's to the user's. */
function alternate(messages: ModelMessage[]): ModelMessage[] {
  const userSays = (text: string): ModelMessage => ({ role: 'user', content: [{ type: 'text', text }] });
  const turns: ModelMessage[] = [];
  for (const { role, content } of messages.filter((message) => !saysNothing(message))) {
    const previous = turns.at(-1);
    if (previous?.role === role) previous.content.push(...content);
    else turns.push({ role, content: [...content] });
  }
  if (turns[0]?.role !== 'user') turns.unshift(userSays('(The conversation begins.)'));
  if (turns.at(-1)?.role !== 'user') turns.push(userSays('(Go on.)'));
  return turns;
}

export function toMessages(system: string, messages: ModelMessage[], reader: Reader): Message[] {
  const usable = reader.tools
    ? messages
    : messages.map(({ role, content }) => ({ role, content: content.map(inWords) }));
  const turns = alternate(usable).flatMap(({ role, content }) =>
    role === 'user' ? fromUser(content) : fromAssistant(content, reader),
  );
  return system.trim() === '' ? turns : [{ role: 'system', content: system }, ...turns];
}
