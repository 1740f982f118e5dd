import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { Conversation } from './conversation.tsx';
import { Home } from './home.tsx';

export function ChatView(): ReactNode {
  const { id, messageId } = useParams<{ id?: string; messageId?: string }>();
  if (id === undefined || id === 'new' || id === 'incognito') return <Home start={id ?? 'routed'} />;
  return <Conversation key={id} threadId={id} messageId={messageId} />;
}
