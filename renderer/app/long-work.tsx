import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import type { LongWork } from '#shared/api/upkeep.ts';
import { hasCode } from '#shared/errors.ts';
import { Button, formatPercent, Progress, toastError, useClient, useDebounced, usePlatform } from '../ui/index.ts';
import styles from './long-work.module.css';

/** Work that is over sooner than this is never shown, so that nothing flickers. */
const SHOWN_AFTER_MS = 400;

function useRunning(): LongWork[] {
  const client = useClient();
  const platform = usePlatform();
  const [running, setRunning] = useState<LongWork[]>([]);
  useEffect(() => {
    let events = 0;
    async function ask(): Promise<void> {
      const askedAfter = events;
      try {
        const answer = await client.call('upkeep.running', {});
        if (events === askedAfter) setRunning(answer);
      } catch (error) {
        // A banner says so already.
        if (!hasCode(error, 'unavailable')) toastError(error);
      }
    }
    const stopEvents = client.subscribe((event) => {
      if (event.type !== 'maintenance.progress') return;
      events++;
      setRunning(event.running);
    });
    const stopWatching = platform.onConnection((connected) => (connected ? void ask() : setRunning([])));
    void ask();
    return () => {
      stopEvents();
      stopWatching();
    };
  }, [client, platform]);
  return running;
}

/** Forgetting, undoing, backing up and the like. They take turns, so it shows the one whose turn it is. */
export function LongWorkIndicator(): ReactNode {
  const client = useClient();
  const [work, ...waiting] = useRunning();
  const hasLasted = useDebounced(work !== undefined, SHOWN_AFTER_MS);
  const cancel = useMutation({
    mutationFn: (id: string) => client.call('upkeep.cancel', { id }),
    onError: (error) => toastError(error),
  });
  if (!work || !hasLasted) return null;
  const { id, title, step, share, cancellable } = work;
  return (
    <section aria-label="Long work" className={styles.work}>
      <div className={styles.line}>
        <strong role="status">{title}</strong>
        {cancellable && (
          <Button
            size="sm"
            variant="ghost"
            busy={cancel.variables === id && !cancel.isError}
            onClick={() => cancel.mutate(id)}
          >
            Cancel
          </Button>
        )}
      </div>
      <Progress label={title} share={share} />
      <p className={styles.line}>
        <span className="truncate">{step}</span>
        {share !== null && <span>{formatPercent(share)}</span>}
      </p>
      {waiting.length > 0 && <p className="truncate">Next: {waiting.map((next) => next.title).join(', ')}</p>}
    </section>
  );
}
