import type { z } from 'zod';

/** Undefined, which no JSON value is, for a text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Null for anything but a line of JSON that fits the schema. */
export function parseLine<Value>(schema: z.ZodType<Value>, line: unknown): Value | null {
  return typeof line === 'string' ? (schema.safeParse(parseJson(line)).data ?? null) : null;
}
