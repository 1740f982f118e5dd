import type { z } from 'zod';

/** `user` is the window or the CLI, `agent` is Reverie's own model, and `client` is an MCP client or a hook. */
export type Caller = 'user' | 'agent' | 'client';

export const USER: readonly Caller[] = ['user'];
export const ANYONE: readonly Caller[] = ['user', 'agent', 'client'];

/** The parts of what is kept, as a `changed` event names them. `machine` is the files beside the store. */
export const TOPICS = [
  'memory',
  'proposals',
  'pages',
  'threads',
  'drafts',
  'dreams',
  'today',
  'imports',
  'clients',
  'consolidation',
  'index',
  'spend',
  'settings',
  'machine',
] as const;
export type Topic = (typeof TOPICS)[number];

export interface Method<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input;
  callers: readonly Caller[];
  /** All that its result rests on. A view may show only a method that says so, and reads again when one changes. */
  reads?: readonly Topic[];
  /** Carries a type only: results come from the engine, and are trusted. */
  output?: Output;
}

interface Declaring<Input extends z.ZodType, More = unknown> {
  returns: <Output = null>() => Method<Input, Output> & More;
}

export function method<Input extends z.ZodType>(
  callers: readonly Caller[],
  input: Input,
): Declaring<Input> & { reads: (...topics: Topic[]) => Declaring<Input, { reads: readonly Topic[] }> } {
  return {
    returns: () => ({ input, callers }),
    reads: (...reads) => ({ returns: () => ({ input, callers, reads }) }),
  };
}

export type OutputOf<M> = M extends Method<z.ZodType, infer Output> ? Output : never;
