import { ReverieError } from '#shared/errors.ts';
import { costAt } from '#shared/providers.ts';
import { estimateTokens } from '../engine/kernel/index.ts';
import type { LanguageModel, ModelInfo, ModelReply, ModelRequest, Part } from '../engine/ports/language-model.ts';

/** Text, parts, or a whole reply. Throw a `ReverieError` to fail the call. */
export type Scripted = string | Part[] | (Pick<ModelReply, 'content'> & Partial<ModelReply>);
export type Script = (request: ModelRequest, onText: (delta: string) => void) => Scripted | Promise<Scripted>;

export interface ScriptedModel extends LanguageModel {
  requests: ModelRequest[];
  script: Script;
}

let calls = 0;

export function toolCall(name: string, input: unknown): Part {
  return { type: 'tool-call', id: `call_${++calls}`, name, input };
}

function partText(part: Part): string {
  if (part.type === 'opaque' || part.type === 'image' || part.type === 'pdf') return '';
  return part.type === 'tool-call' ? JSON.stringify(part.input) : part.text;
}

/** All that a request's messages say, tool traffic included. */
export function promptOf(request: ModelRequest): string {
  return request.messages.flatMap((message) => message.content.map(partText)).join('\n');
}

export function lastTurnOf(request: ModelRequest): string {
  return request.messages.at(-1)?.content.map(partText).join('\n') ?? '';
}

function whenAborted(signal: AbortSignal | undefined): Promise<never> {
  return new Promise((_, reject) => {
    const cancel = (): void => reject(new ReverieError('cancelled', 'Cancelled.'));
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel, { once: true });
  });
}

export function scriptedModel(script: Script, overrides: Partial<ModelInfo> = {}): ScriptedModel {
  const info: ModelInfo = {
    model: 'scripted',
    contextTokens: 200_000,
    usdPerMillion: { input: 0.1, output: 0.5 },
    web: false,
    ...overrides,
  };
  const model: ScriptedModel = {
    requests: [],
    script,
    describe: () => info,
    async generate(request, { signal, onText = () => undefined } = {}) {
      model.requests.push({ ...request, messages: structuredClone(request.messages) });
      const streamed: string[] = [];
      const stream = (delta: string): void => {
        streamed.push(delta);
        onText(delta);
      };
      const scripted = await Promise.race([Promise.resolve(model.script(request, stream)), whenAborted(signal)]);
      const parts = typeof scripted === 'string' ? [{ type: 'text' as const, text: scripted }] : scripted;
      const reply = Array.isArray(parts) ? { content: parts } : parts;
      if (streamed.length === 0) for (const part of reply.content) if (part.type === 'text') onText(part.text);
      const inputTokens = estimateTokens(request.system + promptOf(request));
      const outputTokens = estimateTokens(reply.content.map(partText).join(''));
      const costUsd = costAt(info.usdPerMillion, inputTokens, outputTokens);
      const stop = reply.content.some((part) => part.type === 'tool-call') ? 'tool-use' : 'end';
      return { model: info.model, stop, usage: { inputTokens, cachedTokens: 0, outputTokens, costUsd }, ...reply };
    },
  };
  return model;
}
