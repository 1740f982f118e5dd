export { ChatView } from './chat-view.tsx';
export { dropDrafts } from './composer/drafts.ts';
export { ConversationList } from './list/conversation-list.tsx';
export { compose, NEW_CONVERSATION_KEYS } from './start.ts';
