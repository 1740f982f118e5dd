export { createChatCompletions, listChatCompletions } from './chat-completions.ts';
export type { Quirk } from './request.ts';
