import type { z } from 'zod';

/** `user` is the window or the CLI, `agent` is Reverie's own model, and `client` is an MCP client or a hook. */
export type Caller = 'user' | 'agent' | 'client';

export const USER: readonly Caller[] = ['user'];
export const ANYONE: readonly Caller[] = ['user', 'agent', 'client'];

export interface Method<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  callers: readonly Caller[];
  /** Carries a type only: results come from the engine, and are trusted. */
  output?: Output;
}

export function method<Input extends z.ZodType>(
  callers: readonly Caller[],
  input: Input,
): { returns: <Output = null>() => Method<Input, Output> } {
  return { returns: () => ({ input, callers }) };
}

export type OutputOf<M> = M extends Method<z.ZodType, infer Output> ? Output : never;
