import type { ChatHistoryItem, ChatModelResponse } from 'node-llama-cpp';
import type { ModelMessage, Part, ToolResultPart } from '../../engine/ports/language-model.ts';

/** node-llama-cpp keeps a tool's result inside the model's turn, and carries that turn on. So it ends with the model's. */
export function toHistory(system: string, messages: readonly ModelMessage[]): ChatHistoryItem[] {
  const parts = messages.flatMap(({ content }) => content);
  const results = new Map(parts.filter((part) => part.type === 'tool-result').map((part) => [part.callId, part]));
  const history: ChatHistoryItem[] = system === '' ? [] : [{ type: 'system', text: system }];
  const modelTurn = (): ChatModelResponse => {
    const last = history.at(-1);
    const turn = last?.type === 'model' ? last : { type: 'model' as const, response: [] };
    if (turn !== last) history.push(turn);
    return turn;
  };
  for (const { role, content } of messages) {
    const texts = content.filter((part) => part.type === 'text').map(({ text }) => text);
    if (role === 'assistant') modelTurn().response.push(...content.flatMap((part) => toResponse(part, results)));
    else if (texts.length > 0) history.push({ type: 'user', text: texts.join('\n\n') });
  }
  modelTurn();
  return history;
}

function toResponse(part: Part, results: ReadonlyMap<string, ToolResultPart>): ChatModelResponse['response'] {
  if (part.type === 'text') return [part.text];
  if (part.type !== 'tool-call') return [];
  const { text, isError } = results.get(part.id) ?? { text: 'The tool was not run.', isError: true };
  return [{ type: 'functionCall', name: part.name, params: part.input, result: isError ? { error: text } : text }];
}
