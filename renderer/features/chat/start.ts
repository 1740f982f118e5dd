import { create } from 'zustand';
import { navigate } from '../../ui/index.ts';

/** How a first message is taken: `routed` goes to the conversation that it continues, if there is one. */
export type Start = 'routed' | 'new' | 'incognito';

export const NEW_CONVERSATION_KEYS = '$mod+Shift+o';

const PATHS: Record<Start, string> = { routed: '/chat', new: '/chat/new', incognito: '/chat/incognito' };

/** Counts the requests for the composer, which takes the focus on each, even where it is already on screen. */
export const useComposeRequests = create(() => 0);

export function compose(start: Start): void {
  navigate(PATHS[start]);
  useComposeRequests.setState((count) => count + 1, true);
}
