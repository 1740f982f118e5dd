import type { Item, ItemAction } from '#shared/api/today.ts';
import { SECOND } from '#shared/time.ts';
import { askText, toast, useAction, useQuery } from '../../ui/index.ts';

/** Things fall due with no write to the store. */
export const REFRESH = { everyMs: 30 * SECOND };

export function useDueCount(): number {
  return useQuery('today.count', {}, REFRESH).data?.due ?? 0;
}

export interface ItemActions {
  /** `until` is a time in words, for a snooze. */
  act: (action: ItemAction, until?: string) => Promise<void>;
  askForSnooze: () => Promise<void>;
  pending: boolean;
}

function newsOf(action: ItemAction, { type, state, when }: Item): string {
  if (action === 'drop') return type === 'reminder' ? 'Cancelled' : 'Dropped';
  if (action === 'snooze') return type === 'reminder' ? `Snoozed until ${when}` : 'Snoozed';
  return state === 'open' ? `Done. The next is on ${when}` : 'Done';
}

export function useItemActions({ id, text }: Item): ItemActions {
  const change = useAction('today.change');

  async function act(action: ItemAction, until?: string): Promise<void> {
    const changed = await change.run({ id, action, until });
    if (changed && action !== 'undo')
      toast(newsOf(action, changed), { id: 'today', body: text, undo: () => act('undo') });
  }

  async function askForSnooze(): Promise<void> {
    const until = await askText({ title: 'Snooze', label: 'Until', placeholder: 'Friday at nine', action: 'Snooze' });
    if (until !== null) await act('snooze', until);
  }

  return { act, askForSnooze, pending: change.pending };
}
