import type { ReactNode } from 'react';
export const ChatView: () => ReactNode = () => null;
export const ConversationList: () => ReactNode = () => null;
