import type { Client } from './api/index.ts';
import type { Item } from './api/today.ts';
import { SECOND } from './time.ts';

/** Timers stand still while the machine sleeps, and nothing tells of a new clock or zone. */
const LOOK_EVERY_MS = 15 * SECOND;
/** An import by another process announces a change every second. */
const AFTER_CHANGE_MS = 250;
/** Past this many at once, as after a holiday, they share one notification. */
const MOST_APART = 3;

export interface Alert {
  title: string;
  body: string;
  items: readonly Item[];
}

export function alertsFor(fired: readonly Item[]): Alert[] {
  if (fired.length > MOST_APART)
    return [
      { title: `${fired.length} reminders are due`, body: fired.map(({ text }) => text).join(' · '), items: fired },
    ];
  return fired.map((item) => ({ title: item.text, body: item.when ?? '', items: [item] }));
}

interface Watcher {
  /** While it is false nothing is taken, so a reminder waits for whoever can show it. */
  canShow(): boolean;
  show(fired: readonly Item[]): void;
  /** It looks again later all the same. */
  failed(error: unknown): void;
}

/** Takes each reminder from the engine as its time comes, starting with those that were missed. */
export function watchReminders(client: Client, watcher: Watcher): { look: () => void; stop: () => void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lookingAt = Infinity;
  let stopped = false;

  function lookIn(ms: number): void {
    if (stopped || performance.now() + ms >= lookingAt) return;
    clearTimeout(timer);
    lookingAt = performance.now() + ms;
    timer = setTimeout(() => {
      lookingAt = Infinity;
      lookIn(LOOK_EVERY_MS);
      if (watcher.canShow()) take().catch((error: unknown) => watcher.failed(error));
    }, ms);
  }

  async function take(): Promise<void> {
    const { fired, nextInMs } = await client.call('reminders.fire', {});
    if (fired.length > 0) watcher.show(fired);
    if (nextInMs !== null) lookIn(Math.min(nextInMs, LOOK_EVERY_MS));
  }

  const unsubscribe = client.subscribe((event) => {
    if (event.type === 'changed' && (event.topics?.includes('today') ?? true)) lookIn(AFTER_CHANGE_MS);
  });
  lookIn(0);
  return {
    look: () => lookIn(0),
    stop() {
      stopped = true;
      clearTimeout(timer);
      unsubscribe();
    },
  };
}
