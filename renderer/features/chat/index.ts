export { ChatView } from './chat-view.tsx';
export { ConversationList } from './list/conversation-list.tsx';
export { compose, NEW_CONVERSATION_KEYS } from './start.ts';
