import { startLayoutWorker } from './layout/off-thread.ts';

/** So that the first visit to the graph does not wait for its code. */
export function preloadGraph(): void {
  startLayoutWorker();
  import('./canvas/scene.ts').catch((error: unknown) => console.warn('The graph was not preloaded.', error));
}
