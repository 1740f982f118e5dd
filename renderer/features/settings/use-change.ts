import { useQueryClient } from '@tanstack/react-query';
import type { Settings } from '#shared/settings.ts';
import { useAction } from '../../ui/index.ts';

export interface PanelProps {
  settings: Settings;
}

/** Shows a change at once, and resolves to whether it was saved. One that is refused is toasted and goes back. */
export function useChange(): (changes: Partial<Settings>) => Promise<boolean> {
  const queries = useQueryClient();
  const { run } = useAction('settings.set');
  return async (changes) => {
    queries.setQueryData<Settings>(['settings.get', {}], (shown) => shown && { ...shown, ...changes });
    return (await run(changes)) !== undefined;
  };
}
