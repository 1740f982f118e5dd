import { onTestFinished } from 'vitest';
import { type FakeHub, openFakeHub } from './hub-server.ts';

export { type FakeHub, SIZE_PROBE, stallHalfway } from './hub-server.ts';

/** A hub that goes when the Vitest test ends. */
export async function startFakeHub(files: Record<string, Buffer> = {}): Promise<FakeHub> {
  const hub = await openFakeHub(files);
  onTestFinished(hub.close);
  return hub;
}
