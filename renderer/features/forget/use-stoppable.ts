import { useState } from 'react';
import type { LongWork } from '#shared/api/upkeep.ts';
import { toastError, useClient, useEngineEvent } from '../../ui/index.ts';

/** A dialog covers the frame's indicator, so its own Cancel must stop the work that it began: the newest. */
export function useStoppable(pending: boolean): { step?: string; stop?: () => void } {
  const client = useClient();
  const [work, setWork] = useState<LongWork>();
  useEngineEvent('maintenance.progress', ({ running }) =>
    setWork((own) => running.find(({ id }) => id === own?.id) ?? (pending ? running.at(-1) : undefined)),
  );
  if (!pending || !work) return {};
  const stop = (): void => void client.call('upkeep.cancel', { id: work.id }).catch(toastError);
  return { step: work.step, stop: work.cancellable ? stop : undefined };
}
