import type { Anthropic } from '@anthropic-ai/sdk';
import { z } from 'zod';
import type { ModelMessage, Part } from '../../engine/ports/language-model.ts';

type Block = Anthropic.ContentBlockParam;

interface Turn {
  role: ModelMessage['role'];
  content: Block[];
}

export const CACHE_MARK = { type: 'ephemeral' } as const;
/** A request may have four marks. The tools and the system prompt take the other two. */
const MARKS_IN_MESSAGES = 2;

const THINKING = /^(redacted_)?thinking$/;
const SERVER_TOOL = /^server_tool_use$|._tool_result$/;

const typed = z.object({ type: z.string() });
/** What `reply.ts` wrapped. Another adapter's payload, left from before a change of brain, does not match. */
const replayable = z.custom<Block>((payload) => {
  const type = typed.safeParse(payload).data?.type ?? '';
  return THINKING.test(type) || SERVER_TOOL.test(type);
});
const unsignedThinking = z.object({ type: z.literal('thinking'), signature: z.literal('').optional() });
const citationsOfText = z.object({
  type: z.literal('citations'),
  citations: z.array(z.custom<Anthropic.TextCitationParam>()),
});

export function isBlank(text: string): boolean {
  return text.trim() === '';
}

/** Other brains make ids that the API would refuse. */
function safeId(id: string): string {
  return id.replace(/[^\w-]/g, (character) => `_${character.charCodeAt(0).toString(16)}`);
}

function toBlock(part: Part, next: Part | undefined): Block | undefined {
  switch (part.type) {
    case 'text': {
      if (isBlank(part.text)) return undefined;
      const citations = next?.type === 'opaque' ? citationsOfText.safeParse(next.payload).data?.citations : undefined;
      return { type: 'text', text: part.text, citations };
    }
    case 'image':
      return { type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.base64 } };
    case 'pdf': {
      const source = { type: 'base64', media_type: 'application/pdf', data: part.base64 } as const;
      return { type: 'document', title: part.title, source };
    }
    case 'tool-call':
      return { type: 'tool_use', id: safeId(part.id), name: part.name, input: part.input ?? {} };
    case 'tool-result': {
      const content = isBlank(part.text) ? '(no output)' : part.text;
      return { type: 'tool_result', tool_use_id: safeId(part.callId), content, is_error: part.isError };
    }
    case 'opaque':
      return replayable.safeParse(part.payload).data;
  }
}

function toBlocks({ role, content }: ModelMessage): Block[] {
  const blocks = content.flatMap((part, index) => toBlock(part, content[index + 1]) ?? []);
  return blocks.length === 0 && role === 'user' ? [{ type: 'text', text: '(empty message)' }] : blocks;
}

function withCacheMark(blocks: Block[]): Block[] {
  const last = blocks.findLastIndex((block) => !THINKING.test(block.type));
  return blocks.map((block, index) => (index === last ? { ...block, cache_control: CACHE_MARK } : block));
}

/** The stable messages, and the newest tool results, which the next step of the loop will repeat. */
function worthCaching(messages: ModelMessage[]): ModelMessage[] {
  const inToolLoop = (message: ModelMessage): boolean =>
    message === messages.at(-1) && message.content.some((part) => part.type === 'tool-result');
  return messages.filter((message) => message.stable === true || inToolLoop(message)).slice(-MARKS_IN_MESSAGES);
}

/** Joins neighbours of one role, as local chat templates need, with tool results first, as the API needs. */
function alternate(turns: Turn[]): Turn[] {
  const joined: Turn[] = [];
  for (const { role, content } of turns) {
    const previous = joined.at(-1);
    if (previous?.role === role) previous.content.push(...content);
    else if (content.length > 0) joined.push({ role, content: [...content] });
  }
  const rank = (block: Block): number => (block.type === 'tool_result' ? 0 : 1);
  return joined.map(({ role, content }) => ({ role, content: content.toSorted((a, b) => rank(a) - rank(b)) }));
}

function userSays(text: string): Turn {
  return { role: 'user', content: [{ type: 'text', text }] };
}

export function toTurns(messages: ModelMessage[], { cache }: { cache: boolean }): Anthropic.MessageParam[] {
  const marked = cache ? worthCaching(messages) : [];
  const turns = alternate(
    messages.map((message) => {
      const blocks = toBlocks(message);
      return { role: message.role, content: marked.includes(message) ? withCacheMark(blocks) : blocks };
    }),
  );
  if (turns[0]?.role !== 'user') turns.unshift(userSays('(The conversation begins.)'));
  // Only a turn that paused in a server tool may be sent back for the model to finish.
  const last = turns.at(-1);
  if (last?.role === 'assistant' && !last.content.some((block) => SERVER_TOOL.test(block.type))) {
    turns.push(userSays('(Go on.)'));
  }
  return turns;
}

function isThinking(part: Part): boolean {
  return part.type === 'opaque' && THINKING.test(typed.safeParse(part.payload).data?.type ?? '');
}

export function hasThinking(messages: ModelMessage[]): boolean {
  return messages.some((message) => message.content.some(isThinking));
}

export function withoutThinking(messages: ModelMessage[]): ModelMessage[] {
  return messages.map((message) => ({ ...message, content: message.content.filter((part) => !isThinking(part)) }));
}

/** For a local server that takes over from Claude: it can read neither signed thinking nor what the web tools did. */
export function withoutClaudesOwn(messages: ModelMessage[]): ModelMessage[] {
  const isReadable = (part: Part): boolean =>
    part.type !== 'opaque' || unsignedThinking.safeParse(part.payload).success;
  return messages.map((message) => ({ ...message, content: message.content.filter(isReadable) }));
}
