import type { SentPart, SentRequest } from '#shared/api/standing.ts';
import type { Block } from '#shared/memory.ts';
import {
  findThread,
  getBlock,
  insertSentRequest,
  keepNewestRequests,
  lastAnswerWithRequest,
  sentRequestOf,
  THE_USER,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { ModelMessage } from '../ports/language-model.ts';
import { safeToStore } from '../secrets/index.ts';

/** Each repeats its conversation, so keeping them all would make the store grow with the square of it. */
const REQUESTS_KEPT = 200;

interface Request {
  system: string;
  tools: string[];
  messages: ModelMessage[];
}

/** The model's own thinking is left out. Its calls are the one part that has not been through the mask. */
function partsOf({ role, content }: ModelMessage): SentPart[] {
  return content.flatMap((part) => {
    if (part.type === 'opaque') return [];
    if (part.type === 'image' || part.type === 'pdf') return { role, kind: 'text', text: `[${part.type}]` };
    const text = part.type === 'tool-call' ? `${part.name} ${JSON.stringify(part.input)}` : part.text;
    return { role, kind: part.type, text: role === 'assistant' ? safeToStore(text) : text };
  });
}

export function keepRequest(ctx: Context, answer: Block, { system, tools, messages }: Request): void {
  const sent = messages.slice(0, messages.findLastIndex(({ role }) => role === 'user') + 1);
  insertSentRequest(ctx, {
    seq: answer.seq,
    messageId: answer.id,
    request: { system, tools, parts: sent.flatMap(partsOf) },
  });
  keepNewestRequests(ctx, REQUESTS_KEPT);
}

export function requestBehind(ctx: Context, id: string | undefined): SentRequest | null {
  const messageId =
    id === undefined || findThread(ctx, id)
      ? lastAnswerWithRequest(ctx, THE_USER, { threadId: id ?? null })
      : getBlock(ctx, THE_USER, id).id;
  return messageId === null ? null : (sentRequestOf(ctx, messageId)?.request ?? null);
}
