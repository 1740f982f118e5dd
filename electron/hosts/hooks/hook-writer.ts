import type { Visitor } from '#shared/api/clients.ts';
import type { MethodName } from '#shared/api/index.ts';
import { openHost } from '../wiring/index.ts';

/** A transcript that meets a held lock waits in the inbox for the next engine. */
const LOCK_PATIENCE_MS = 800;

export async function callOwnEngine(
  env: NodeJS.ProcessEnv,
  visitor: Visitor,
  { name, input }: { name: MethodName; input: unknown },
): Promise<unknown> {
  const host = await openHost({ env, lifetime: 'short', lockPatienceMs: LOCK_PATIENCE_MS });
  try {
    return await host.dispatch(visitor, name, input);
  } finally {
    await host.close();
  }
}
