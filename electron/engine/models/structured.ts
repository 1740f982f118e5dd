import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';
import type { ModelReply, ModelRequest } from '../ports/language-model.ts';
import { callModel, type CallOptions, textOf } from './call.ts';

export interface Question<Value> extends Pick<ModelRequest, 'role' | 'purpose' | 'system' | 'maxTokens' | 'effort'> {
  prompt: string;
  schema: z.ZodType<Value>;
}

type Reading<Value> = { value: Value } | { fault: string };

function read<Value>(reply: ModelReply, schema: z.ZodType<Value>): Reading<Value> {
  if (reply.stop !== 'end') return { fault: reply.stop === 'refused' ? 'was a refusal' : 'was cut off' };
  // A server that ignores the output format tends to wrap its JSON in a fence or a sentence.
  const text = textOf(reply);
  let json: unknown;
  try {
    json = JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
  } catch {
    return { fault: 'was not JSON' };
  }
  const parsed = schema.safeParse(json);
  return parsed.success
    ? { value: parsed.data }
    : { fault: `did not fit its schema (${z.prettifyError(parsed.error).replace(/\s+/g, ' ').slice(0, 300)})` };
}

/** Asks for a JSON object. A malformed reply is asked for once more, in words, and then is a `bad-reply`. */
export async function askModel<Value>(
  ctx: Context,
  { prompt, ...question }: Question<Value>,
  options?: CallOptions,
): Promise<{ value: Value; model: string }> {
  const ask = (text: string, maxTokens: number): Promise<ModelReply> =>
    callModel(
      ctx,
      { ...question, maxTokens, messages: [{ role: 'user', content: [{ type: 'text', text }] }] },
      options,
    );

  let reply = await ask(prompt, question.maxTokens);
  let reading = read(reply, question.schema);
  if ('fault' in reading && reply.stop !== 'refused') {
    const again = `${prompt}\n\nYour last reply ${reading.fault}. Reply with one complete JSON object and nothing else.`;
    reply = await ask(again, question.maxTokens * (reply.stop === 'cut-off' ? 2 : 1));
    reading = read(reply, question.schema);
  }
  if ('fault' in reading)
    throw new ReverieError('bad-reply', `The model's reply ${reading.fault}. Try again, or choose another model.`);
  return { value: reading.value, model: reply.model };
}
