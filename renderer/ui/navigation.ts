import { navigate } from 'wouter/use-browser-location';
import { create } from 'zustand';

export { navigate };

/** A conversation, or a fork's transcript; with a message, opened there and highlighted. */
export function conversationPath(threadId: string, messageId?: string): string {
  const path = `/chat/${encodeURIComponent(threadId)}`;
  return messageId === undefined ? path : `${path}/${encodeURIComponent(messageId)}`;
}

const inspected = create<string | null>(() => null);

export function openInspector(id: string): void {
  inspected.setState(id, true);
}

export function closeInspector(): void {
  inspected.setState(null, true);
}

export function useInspectedId(): string | null {
  return inspected();
}

/** A message opens in its conversation, and anything else in the inspector. */
export function openBlock(block: { id: string; level: string; threadId: string | null }): void {
  if (block.level === 'message' && block.threadId !== null) navigate(conversationPath(block.threadId, block.id));
  else openInspector(block.id);
}
