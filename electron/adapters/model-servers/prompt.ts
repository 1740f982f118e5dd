import { z } from 'zod';
import type { ModelInfo, ModelMessage, Part, ToolSpec } from '../../engine/ports/language-model.ts';

/** Thinking counts towards the cap on a reply. Room that goes unused costs nothing. */
export const THINKING_ROOM = { low: 4000, medium: 16_000, high: 32_000 } as const;
/** A local model may think aloud though it is told not to, but it may also ramble until it is stopped. */
export const LOCAL_THINKING_ROOM = 1024;
/** Ollama's window on most machines. It drops the start of a longer prompt, and reports nothing. */
export const LOCAL_WINDOW = 4096;

export function jsonSchemaOf(schema: z.ZodType): Record<string, unknown> {
  const json = z.toJSONSchema(schema, { io: 'input' });
  delete json.$schema;
  return json;
}

export function parametersOf({ input, jsonSchema }: ToolSpec): Record<string, unknown> & { type: 'object' } {
  const schema = { ...(jsonSchema ?? jsonSchemaOf(input)) };
  delete schema.$schema;
  return { properties: {}, ...schema, type: 'object' };
}

/** For a server that may ignore the output format. */
export function askingForJson(system: string, schema: z.ZodType): string {
  return `${system}\n\nReply with JSON alone, matching this JSON Schema:\n${JSON.stringify(jsonSchemaOf(schema))}`;
}

/** A turn that was begun with another model may hold what this one cannot take, which would fail every retry. */
export function readableBy(
  { images, pdfs }: Pick<ModelInfo, 'images' | 'pdfs'>,
  messages: ModelMessage[],
): ModelMessage[] {
  function readable(part: Part): Part {
    if (part.type === 'image' && !images) return { type: 'text', text: '(An image, which this model cannot see.)' };
    if (part.type === 'pdf' && !pdfs) return { type: 'text', text: '(A PDF, which this model cannot open.)' };
    return part;
  }
  return messages.map((message) => ({ ...message, content: message.content.map(readable) }));
}
