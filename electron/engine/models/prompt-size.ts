import { estimateTokens } from '../kernel/index.ts';
import type { ModelRequest, Part } from '../ports/language-model.ts';

/** About a screenshot, or a short PDF. Its base64, counted as text, would be a hundred times that. */
const FILE_TOKENS = 4000;

const isFile = ({ type }: Part): boolean => type === 'image' || type === 'pdf';

export function estimatePrompt({ system, messages }: Pick<ModelRequest, 'system' | 'messages'>): number {
  const words = messages.map((message) => ({ ...message, content: message.content.filter((part) => !isFile(part)) }));
  const files = messages.flatMap(({ content }) => content.filter(isFile));
  return estimateTokens(system + JSON.stringify(words)) + files.length * FILE_TOKENS;
}
