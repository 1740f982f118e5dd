import { randomBytes } from 'node:crypto';
import { ReverieError } from '#shared/errors.ts';
import { parseJson } from '#shared/json.ts';
import { costAt } from '#shared/providers.ts';
import { estimateTokens } from '../../engine/kernel/index.ts';
import { estimatePrompt } from '../../engine/models/index.ts';
import type {
  ModelReply,
  ModelRequest,
  Part,
  StopReason,
  ToolCallPart,
  Usage,
} from '../../engine/ports/language-model.ts';
import { tidyJson } from '../llama/grammar-schema.ts';
import type { Replay } from './messages.ts';
import { readerId, type Target } from './request.ts';
import type { Streamed, StreamedCall } from './stream.ts';

/** Undefined when what arrived is not whole JSON. */
function inputOf({ json }: StreamedCall): unknown {
  return parseJson(json.trim() || '{}');
}

/** A result finds its call by the id, which some servers leave out, and some give again in every reply. */
function toCalls(calls: StreamedCall[], { messages }: ModelRequest): ToolCallPart[] {
  const earlier = messages.flatMap(({ content }) => content.filter((part) => part.type === 'tool-call'));
  const taken = new Set(['', ...earlier.map(({ id }) => id)]);
  return calls.map((call) => {
    const id = taken.has(call.id) ? `call_${randomBytes(12).toString('hex')}` : call.id;
    taken.add(id);
    return { type: 'tool-call', id, name: call.name, input: inputOf(call) };
  });
}

/** A server that reports none is still counted, or no cap would ever stop it. */
function usageOf({ usage, text, calls }: Streamed, request: ModelRequest, { info }: Target): Usage {
  const inputTokens = usage?.prompt_tokens ?? estimatePrompt(request);
  const written = usage?.completion_tokens ?? estimateTokens(text + calls.map(({ json }) => json).join(''));
  // Gemini counts its thinking only in the total.
  const outputTokens = Math.max(written, (usage?.total_tokens ?? 0) - inputTokens);
  const listed = costAt(info.usdPerMillion, inputTokens, outputTokens);
  const cachedTokens = usage?.prompt_tokens_details?.cached_tokens ?? 0;
  return { inputTokens, cachedTokens, outputTokens, costUsd: usage?.cost ?? listed };
}

function stopOf({ finish, refusal }: Streamed, calls: ToolCallPart[], underCap: boolean): StopReason {
  if (finish === 'error')
    throw new ReverieError('unavailable', "The model's server failed in the middle of the reply. Try again.");
  if (refusal !== '' || finish.startsWith('content_filter')) return 'refused';
  // A local server says the same for a full window, where a higher cap would not help.
  if (finish === 'length') return underCap ? 'window-full' : 'cut-off';
  // By the calls, since Gemini says `stop` with them.
  if (calls.length === 0) return 'end';
  return calls.every(({ name, input }) => name !== '' && input !== undefined) ? 'tool-use' : 'invalid';
}

function replayOf({ reasoningDetails, calls: streamed }: Streamed, calls: ToolCallPart[], target: Target): Part[] {
  const extras = calls.flatMap(({ id }, index): [string, unknown][] => {
    const extra = streamed[index]?.extra;
    return extra === undefined ? [] : [[id, extra]];
  });
  if (extras.length + reasoningDetails.length === 0) return [];
  const payload: Replay = {
    type: 'chat-completion',
    from: readerId(target),
    reasoningDetails,
    extras: Object.fromEntries(extras),
  };
  return [{ type: 'opaque', payload }];
}

export function toReply(streamed: Streamed, request: ModelRequest, target: Target): ModelReply {
  const calls = toCalls(streamed.calls, request);
  const usage = usageOf(streamed, request, target);
  const underCap = target.info.local === true && streamed.usage !== null && usage.outputTokens < request.maxTokens;
  const stop = stopOf(streamed, calls, underCap);
  const text = request.schema && stop === 'end' ? tidyJson(streamed.text, request.schema) : streamed.text;
  const said: Part[] = text === '' || stop === 'refused' || stop === 'invalid' ? [] : [{ type: 'text', text }];
  return {
    model: target.info.model,
    content: stop === 'tool-use' ? [...replayOf(streamed, calls, target), ...said, ...calls] : said,
    stop,
    ...(streamed.refusal !== '' && { stopDetail: streamed.refusal }),
    usage,
  };
}
