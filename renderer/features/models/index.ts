export { ModelLine } from './model-line.tsx';
export { ModelSelect } from './model-select.tsx';
export { type ChatAbout, useChatModel } from './use-chat-model.ts';
export { describePrice, inAList } from './words.ts';
