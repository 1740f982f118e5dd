import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { parseJson } from '#shared/json.ts';
import type { ModelReply, OpaquePart, Part, StopReason, Usage } from '../../engine/ports/language-model.ts';
import { costUsd, type ModelProfile, promptTokens, type TokenCounts } from './catalogue.ts';
import type { StreamedBlock, StreamedMessage } from './stream.ts';

const STOPS = new Map<string, StopReason>([
  ['end_turn', 'end'],
  ['stop_sequence', 'end'],
  // Decided by the content instead: local servers report it without a call, and calls without it.
  ['tool_use', 'end'],
  ['pause_turn', 'paused'],
  ['max_tokens', 'cut-off'],
  ['model_context_window_exceeded', 'window-full'],
  ['refusal', 'refused'],
  ['schema_enforcement_failed', 'invalid'],
]);

const webCitation = z.object({ url: z.httpUrl() });
const webInput = z.object({ query: z.string().optional(), url: z.string().optional() });

/** Undefined when what arrived is not whole JSON. */
function inputOf({ block, inputJson }: StreamedBlock): unknown {
  return inputJson.trim() === '' ? (block.input ?? {}) : parseJson(inputJson);
}

function stepOf(tool: string | undefined, input: unknown): Pick<OpaquePart, 'step'> {
  if (tool !== 'web_search' && tool !== 'web_fetch') return {};
  const { query, url } = webInput.safeParse(input).data ?? {};
  return { step: { tool, detail: query ?? url ?? '' } };
}

function toParts(streamed: StreamedBlock): Part[] {
  const { block } = streamed;
  switch (block.type) {
    case 'text': {
      if (!block.text) return [];
      const text: Part = { type: 'text', text: block.text };
      // Later thinking is signed over this block, citations and all, so they must go back with it.
      const { citations } = block;
      if (!citations?.length) return [text];
      const pages = citations.flatMap((citation) => webCitation.safeParse(citation).data?.url ?? []);
      return [text, { type: 'opaque', payload: { type: 'citations', citations }, pages }];
    }
    case 'tool_use': {
      const id = block.id === undefined || block.id === '' ? randomUUID() : block.id;
      return [{ type: 'tool-call', id, name: block.name ?? '', input: inputOf(streamed) }];
    }
    case 'server_tool_use': {
      const input = inputOf(streamed);
      return input === undefined
        ? []
        : [{ type: 'opaque', payload: { ...block, input }, ...stepOf(block.name, input) }];
    }
    default:
      return [{ type: 'opaque', payload: block }];
  }
}

function stopOf({ ending }: StreamedMessage, parts: Part[]): StopReason {
  const stop = STOPS.get(ending.stop_reason ?? 'end_turn') ?? 'invalid';
  const calls = parts.filter((part) => part.type === 'tool-call');
  if (stop !== 'end' || calls.length === 0) return stop;
  return calls.every((call) => call.input !== undefined) ? 'tool-use' : 'invalid';
}

function usableAfter(stop: StopReason, parts: Part[]): Part[] {
  if (stop === 'refused' || stop === 'invalid') return [];
  return stop === 'tool-use' ? parts : parts.filter((part) => part.type !== 'tool-call');
}

function usageOf({ usages }: StreamedMessage, profile: ModelProfile): Usage {
  const latest = (read: (usage: (typeof usages)[number]) => number | null | undefined): number =>
    usages.map(read).findLast((value) => typeof value === 'number') ?? 0;
  const tokens: TokenCounts = {
    uncached: latest((usage) => usage.input_tokens),
    cacheWrites: latest((usage) => usage.cache_creation_input_tokens),
    cacheReads: latest((usage) => usage.cache_read_input_tokens),
    output: latest((usage) => usage.output_tokens),
    searches: latest((usage) => usage.server_tool_use?.web_search_requests),
  };
  return {
    inputTokens: promptTokens(tokens),
    cachedTokens: tokens.cacheReads,
    outputTokens: tokens.output,
    costUsd: costUsd(profile, tokens),
  };
}

export function toReply(
  message: StreamedMessage,
  { model, max_tokens }: { model: string; max_tokens: number },
  profile: ModelProfile,
): ModelReply {
  const parts = message.blocks.flatMap(toParts);
  const usage = usageOf(message, profile);
  const reported = stopOf(message, parts);
  // llama-server says `max_tokens` for a full window too, and a higher cap would not help there.
  const stop = profile.local && reported === 'cut-off' && usage.outputTokens < max_tokens ? 'window-full' : reported;
  const stopDetail = message.ending.stop_details?.explanation ?? message.ending.stop_details?.category;
  return {
    model,
    content: usableAfter(stop, parts),
    stop,
    ...(stopDetail ? { stopDetail } : {}),
    usage,
  };
}
