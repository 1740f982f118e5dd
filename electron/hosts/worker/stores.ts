import type { Endpoint } from '#shared/protocol.ts';
import type { SupervisedEngine } from './supervisor.ts';

/** The user's own store and the sample, each with an engine, and which of them the windows show. */
export interface Stores {
  /** A window stays with the engine that it was given, so it can never write to the other store by mistake. */
  shown(): Endpoint;
  inSample(): boolean;
  /** When it fails, the same store is still shown. */
  setSample(on: boolean): Promise<void>;
  close(): Promise<void>;
}

export async function openStores(
  start: (sample: boolean) => Promise<SupervisedEngine>,
  sample: boolean,
): Promise<Stores> {
  let shown = await start(sample);
  // Once started it runs on behind the sample, so that a download or an import is not cut short.
  let own = sample ? null : shown;
  let switching: Promise<unknown> = Promise.resolve();

  const inSample = (): boolean => shown !== own;

  async function show(on: boolean): Promise<void> {
    if (on === inSample()) return;
    const before = shown;
    shown = on ? await start(true) : (own ??= await start(false));
    if (!on) await before.close();
  }

  return {
    shown: () => shown,
    inSample,
    setSample(on) {
      const switched = switching.then(() => show(on));
      switching = Promise.allSettled([switched]);
      return switched;
    },
    async close() {
      await switching;
      if (inSample()) await shown.close();
      await own?.close();
    },
  };
}
