import { ReverieError } from '#shared/errors.ts';
import type { Context } from '../kernel/index.ts';

/** Looks again after each change to the store, by any process, until `look` finds something. */
export async function waitUntil<Found>(
  ctx: Context,
  signal: AbortSignal | undefined,
  look: () => Found | undefined,
): Promise<Found> {
  for (;;) {
    if (signal?.aborted) throw new ReverieError('cancelled', 'Cancelled.');
    const found = look();
    if (found !== undefined) return found;
    const { promise, resolve } = Promise.withResolvers<unknown>();
    const unsubscribe = ctx.subscribe((event) => {
      if (event.type === 'changed') resolve(event);
    });
    signal?.addEventListener('abort', resolve);
    await promise;
    signal?.removeEventListener('abort', resolve);
    unsubscribe();
  }
}
