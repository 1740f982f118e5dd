import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import type { Rig } from '../../../testing/rig.ts';

/**
 * Runs jobs so that their requests are all open together, and yet only one job moves at a time, always in the same order.
 * The store then ends the same whichever reply comes first, so a rerun makes the same requests and the relay has their replies.
 */
export async function inLockstep(
  rig: Rig,
  model: LanguageModel,
  jobs: readonly ((signal: AbortSignal) => Promise<unknown>)[],
): Promise<void> {
  const stop = new AbortController();
  let rested = Promise.withResolvers<unknown>();
  const moves = jobs.map((job) => (): void => {
    job(stop.signal).then(
      () => rested.resolve(null),
      (error: unknown) => rested.reject(error),
    );
  });
  rig.models.model = {
    describe: (role) => model.describe(role),
    async generate(request, options) {
      const reply = model.generate(request, options);
      const turn = new Promise<void>((resolve) => moves.push(resolve));
      rested.resolve(null);
      await Promise.allSettled([reply, turn]);
      return reply;
    },
  };
  try {
    for (const move of moves) {
      rested = Promise.withResolvers();
      move();
      await rested.promise;
    }
  } finally {
    stop.abort();
    rig.models.model = model;
  }
}
