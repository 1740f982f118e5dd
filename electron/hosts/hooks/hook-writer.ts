import { openHost } from '../wiring/index.ts';
import type { HookCall } from './payload.ts';

/** A transcript that meets a held lock is taken in by the next hook. */
const LOCK_PATIENCE_MS = 800;

export async function callOwnEngine(env: NodeJS.ProcessEnv, { name, input }: HookCall): Promise<void> {
  const host = await openHost({ env, lifetime: 'short', lockPatienceMs: LOCK_PATIENCE_MS });
  await host.dispatch('client', name, input).finally(() => host.close());
}
