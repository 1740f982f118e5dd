import type { z } from 'zod';
import type { Thread } from '#shared/thread.ts';
import { type Context, parseInput } from '../../kernel/index.ts';
import type { ToolSpec } from '../../ports/language-model.ts';
import type { Gathered, Turn } from '../turn.ts';

export interface ToolCall {
  ctx: Context;
  thread: Thread;
  turn: Gathered & Pick<Turn, 'tools' | 'broadcasts'>;
  callId: string;
  signal: AbortSignal;
  /** The most tokens that a result should take. */
  tokens: number;
}

/** A write, done in the transaction that records the call's result, so it happens once. Null: the result comes later. */
export type Write = () => string | null;

interface Definition<Input extends z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** The call in a line, for the user. */
  detail(input: z.output<Input>): string;
  run(call: ToolCall, input: z.output<Input>): string | Write | Promise<string | Write>;
}

export interface Tool extends ToolSpec {
  /** Throws if the input does not fit. */
  prepare(input: unknown): { detail: string; run(call: ToolCall): Promise<string | Write> };
}

export function defineTool<Input extends z.ZodObject>(definition: Definition<Input>): Tool {
  const { name, description, input } = definition;
  return {
    name,
    description,
    input,
    prepare(raw) {
      const parsed = parseInput(input, raw);
      return { detail: definition.detail(parsed), run: async (call) => definition.run(call, parsed) };
    },
  };
}
