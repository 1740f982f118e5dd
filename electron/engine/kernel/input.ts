import type { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';

/** Parses what came from outside, or says in a line which field is wrong and why. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = issue?.path.length ? `"${issue.path.join('.')}"` : 'The input';
  if (issue?.code === 'too_big' && (issue.origin === 'string' || issue.origin === 'array')) {
    const unit = issue.origin === 'string' ? 'characters' : 'items';
    throw new ReverieError(
      'too-large',
      `${field} is too long: the limit is ${issue.maximum.toLocaleString('en')} ${unit}.`,
    );
  }
  if (issue?.code === 'too_small' && issue.origin === 'number') {
    throw new ReverieError(
      'invalid-input',
      `${field} must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`,
    );
  }
  if (issue?.code === 'too_big') throw new ReverieError('invalid-input', `${field} must be at most ${issue.maximum}.`);
  throw new ReverieError('invalid-input', `${field} is not valid. ${issue?.message ?? ''}`);
}
