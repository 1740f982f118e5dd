import { estimateTokens } from '../kernel/index.ts';
import type { ModelRequest } from '../ports/language-model.ts';

/** About what a screenshot or a page costs, which the length of its base64 says nothing of. */
const TOKENS_PER_ATTACHMENT = 1500;

/** For where the model has not said how much it read. */
export function estimatePrompt({ system, messages }: Pick<ModelRequest, 'system' | 'messages'>): number {
  const parts = messages.flatMap(({ content }) => content);
  const words = parts.filter((part) => !('base64' in part));
  return estimateTokens(system + JSON.stringify(words)) + (parts.length - words.length) * TOKENS_PER_ATTACHMENT;
}
