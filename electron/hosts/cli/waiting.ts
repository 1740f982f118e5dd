/** Waits a while for some work, and says whether it is still under way. How it ended is left for its own caller. */
export function isStillUnderWay(work: Promise<unknown>, waitMs: number): Promise<boolean> {
  const { promise, resolve } = Promise.withResolvers<boolean>();
  const timer = setTimeout(resolve, waitMs, true);
  void Promise.allSettled([work]).then(() => resolve(false));
  return promise.finally(() => clearTimeout(timer));
}
