import { z } from 'zod';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { parseInput, preview, type Run } from '../kernel/index.ts';
import type {
  ModelMessage,
  ModelReply,
  Part,
  ToolCallPart,
  ToolResultPart,
  ToolSpec,
} from '../ports/language-model.ts';
import { safeToStore } from '../secrets/index.ts';

/** A write, done in the transaction that records the call's result, so it happens once. Null: the result comes later. */
export type Write = () => string | null;
type Done = string | Write;

/** `Setting` is what it is run with. */
export interface Tool<Setting> extends ToolSpec {
  /** Throws if the input does not fit. */
  prepare(input: unknown): { detail: string; run(setting: Setting): Promise<Done> };
}

export interface ToolDefinition<Setting, Input extends z.ZodObject> extends ToolSpec {
  input: Input;
  /** The call in a line, for the user. */
  detail(input: z.output<Input>): string;
  run(setting: Setting, input: z.output<Input>): Done | Promise<Done>;
}

export function toolFrom<Setting, Input extends z.ZodObject>(
  definition: ToolDefinition<Setting, Input>,
): Tool<Setting> {
  const { name, description, input } = definition;
  return {
    name,
    description,
    input,
    prepare(raw) {
      const parsed = parseInput(input, raw);
      return { detail: definition.detail(parsed), run: async (setting) => definition.run(setting, parsed) };
    },
  };
}

/** A talk with a model so far. Thinking is signed over the whole prompt, so `messages` only grows. */
export interface Exchange {
  messages: ModelMessage[];
  /** Of the calls in the last message that have finished. None of them is ever run again. */
  results: ToolResultPart[];
  modelCalls: number;
}

/** What is particular to one use of the loop. All but `ask` run inside a commit. */
export interface Loop<Setting> {
  exchange: Exchange;
  tools: readonly Tool<Setting>[];
  setting(call: ToolCallPart): Setting;
  /** Null ends the loop without a call. */
  ask(): Promise<ModelReply> | null;
  /** The reply is in the exchange already. True if the loop is over. */
  replied(reply: ModelReply): boolean;
  /** `failure` is null if the call worked. */
  called?(call: ToolCallPart, detail: string, failure: string | null): void;
  /** Adds the results that have come late, and gives the ids of the calls that are still at work elsewhere. */
  collect?(): (string | null)[];
  /** What the model should hear beside its results. */
  news?(): string[];
  /** After each change to the exchange but a reply. */
  save?(): void;
}

const DETAIL_CHARS = 160;

function callsOf({ messages }: Exchange): ToolCallPart[] {
  return messages.at(-1)?.content.filter((part) => part.type === 'tool-call') ?? [];
}

export function callsWithoutResult(exchange: Exchange): ToolCallPart[] {
  return callsOf(exchange).filter((call) => !exchange.results.some((result) => result.callId === call.id));
}

export function addResult({ results }: Exchange, callId: string, text: string, isError: boolean): void {
  results.push({ type: 'tool-result', callId, text: safeToStore(text), isError });
}

/** While a web call of the model's is open, only results may follow it. */
export function hasOpenWebCall(message: ModelMessage | undefined): boolean {
  return message?.content.some((part) => part.type === 'opaque' && part.step) ?? false;
}

/** Hands the model its results, in the order of its calls, and then whatever it has not heard. */
export function addUserTurn(exchange: Exchange, news: readonly string[]): void {
  const results = callsOf(exchange).flatMap((call) => exchange.results.filter((result) => result.callId === call.id));
  const heard = [...news];
  const last = results.at(-1);
  if (last && hasOpenWebCall(exchange.messages.at(-1))) last.text = [last.text, ...heard.splice(0)].join('\n\n');
  exchange.messages.push({
    role: 'user',
    content: [...results, ...heard.map((text): Part => ({ type: 'text', text }))],
  });
  exchange.results = [];
}

/** The one tool loop. It goes on from wherever its exchange stands, until it is over or must wait for a call's result. */
export async function runToolLoop<Setting>(run: Run, loop: Loop<Setting>): Promise<'done' | 'waiting'> {
  const { exchange } = loop;
  const step = <Result>(change: () => Result): Result =>
    run.commit(() => {
      const result = change();
      loop.save?.();
      return result;
    });

  async function runCall(call: ToolCallPart): Promise<void> {
    let detail = '';
    try {
      const tool = loop.tools.find(({ name }) => name === call.name);
      if (!tool) throw new ReverieError('not-found', `There is no tool ${preview(call.name, 60)}.`);
      const prepared = tool.prepare(call.input);
      detail = preview(safeToStore(prepared.detail), DETAIL_CHARS);
      const done = await prepared.run(loop.setting(call));
      step(() => {
        const text = typeof done === 'string' ? done : done();
        if (text !== null) addResult(exchange, call.id, text, false);
        loop.called?.(call, detail, null);
      });
    } catch (error) {
      // If the run has lost its thread this throws too, and the call is left for whoever resumes it.
      step(() => {
        const { message } = toFailure(error);
        addResult(exchange, call.id, message, true);
        loop.called?.(call, detail, message);
      });
    }
  }

  for (;;) {
    if (callsOf(exchange).length > 0) {
      const elsewhere = step(() => loop.collect?.() ?? []);
      for (const call of callsWithoutResult(exchange)) if (!elsewhere.includes(call.id)) await runCall(call);
      step(() => loop.collect?.());
      if (callsWithoutResult(exchange).length > 0) return 'waiting';
      step(() => addUserTurn(exchange, loop.news?.() ?? []));
    }
    const reply = await loop.ask();
    if (!reply) return 'done';
    const isOver = run.commit(() => {
      exchange.modelCalls++;
      if (reply.content.length > 0) exchange.messages.push({ role: 'assistant', content: reply.content });
      return loop.replied(reply);
    });
    if (isOver) return 'done';
  }
}
