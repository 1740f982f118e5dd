import { z } from 'zod';
import type { GenerateOptions } from '../../engine/ports/language-model.ts';
import { cutShort } from '../model-servers/index.ts';

// Servers leave out much of what the SDK's types promise, and add fields of their own, so chunks are parsed here.
const count = z.number().nonnegative().nullish();
const words = z.string().nullish();
const CallPiece = z.object({
  index: count,
  id: words,
  function: z.object({ name: words, arguments: words }).nullish(),
  extra_content: z.unknown().optional(),
});
const Usage = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
  /** OpenRouter's, in dollars. */
  cost: count,
});
const Delta = z.object({
  content: words,
  refusal: words,
  reasoning: words,
  reasoning_content: words,
  reasoning_details: z.array(z.unknown()).nullish(),
  tool_calls: z.array(CallPiece).nullish(),
});
const Chunk = z.object({
  choices: z.array(z.object({ delta: Delta.nullish(), finish_reason: words })).nullish(),
  usage: Usage.nullish(),
});

export interface StreamedCall {
  index: number | null;
  id: string;
  name: string;
  /** As it arrived, which is not whole if the reply was cut off. */
  json: string;
  extra?: unknown;
}

export interface Streamed {
  text: string;
  refusal: string;
  calls: StreamedCall[];
  reasoningDetails: unknown[];
  finish: string;
  usage: z.infer<typeof Usage> | null;
}

/** Most servers number the pieces of a call. Gemini does not, and Ollama has given whole calls the same number. */
function addPiece(
  calls: StreamedCall[],
  { index = null, id, function: part, extra_content }: z.infer<typeof CallPiece>,
): void {
  let call = calls.findLast((one) => index === null || one.index === index);
  const isAnother = id ? id !== call?.id : Boolean(index === null && part?.name);
  if (!call || isAnother) calls.push((call = { index, id: id ?? '', name: '', json: '' }));
  call.name ||= part?.name ?? '';
  call.json += part?.arguments ?? '';
  call.extra ??= extra_content;
}

const [THINK, THOUGHT] = ['<think>', '</think>'];

/** What may be shown of the content so far: nothing of a leading `<think>` block, or of what may become one. */
function withoutThinking(content: string, complete: boolean): string {
  const start = content.trimStart();
  if (!start.startsWith(THINK)) return THINK.startsWith(start) && !complete ? '' : content;
  const end = start.indexOf(THOUGHT);
  return end === -1 ? '' : start.slice(end + THOUGHT.length).trimStart();
}

export async function readStream(
  chunks: AsyncIterable<unknown>,
  { onText, onWork }: GenerateOptions,
): Promise<Streamed> {
  const streamed: Streamed = { text: '', refusal: '', calls: [], reasoningDetails: [], finish: '', usage: null };
  let content = '';
  let isStream = false;
  function show(complete: boolean): boolean {
    const fresh = withoutThinking(content, complete).slice(streamed.text.length);
    streamed.text += fresh;
    if (fresh) onText?.(fresh);
    return fresh !== '';
  }

  for await (const raw of chunks) {
    const { choices, usage } = Chunk.parse(raw);
    isStream = true;
    const { delta, finish_reason } = choices?.[0] ?? {};
    streamed.usage = usage ?? streamed.usage;
    streamed.finish ||= finish_reason ?? '';
    if (!delta) continue;
    content += delta.content ?? '';
    streamed.refusal += delta.refusal ?? '';
    streamed.reasoningDetails.push(...(delta.reasoning_details ?? []));
    for (const piece of delta.tool_calls ?? []) addPiece(streamed.calls, piece);
    if (!show(false) && Object.values(delta).some((value) => value?.length)) onWork?.();
  }
  // The SDK throws nothing for a web page, or for a stream that ends early or is aborted.
  if (!isStream) throw new SyntaxError('The response held no chunk.');
  if (streamed.finish === '') throw cutShort();
  show(true);
  return streamed;
}
